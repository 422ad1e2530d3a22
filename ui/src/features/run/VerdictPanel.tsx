import { Cpu, HardDrive, Hourglass, type LucideIcon, Timer } from "lucide-react";
import { memo, useRef } from "react";
import type { Bound, Verdict } from "../../backend/types";
import { simulations } from "../../logic/describe";
import { SAMPLES_A_SECOND } from "../../logic/runState";
import { figure, rateUnit, rate as shown } from "../../logic/units";
import { useRun } from "../../state/run";

import { AdviceLine } from "./AdviceLine";

const ICONS: Record<Bound, LucideIcon> = { cpu: Cpu, io: HardDrive, neither: Hourglass, unknown: Timer };

const Words = memo(({ verdict, live }: { verdict: Verdict | null; live: boolean }) => {
  const Icon = ICONS[verdict?.bound ?? "unknown"];
  return (
    <div className="words" data-bound={verdict?.bound} data-cause={verdict?.cause}>
      <h2 aria-live="polite">
        <Icon size={24} aria-hidden />
        {verdict?.headline ?? (live ? "Measuring…" : "The run did not finish")}
      </h2>
      <p>
        {verdict?.evidence.join(" ")} <span className="faint">{verdict?.futile}</span>
      </p>
      {verdict?.advice[0] && <AdviceLine advice={verdict.advice[0]} />}
    </div>
  );
});

export function VerdictPanel() {
  const { verdict, live, samples, report, job, expectation, stints } = useRun();
  // Sentences whose figures changed with every sample could not be read.
  const worded = useRef(verdict);
  if (!live || verdict?.cause !== worded.current?.cause || samples.length % (2 * SAMPLES_A_SECOND) === 0)
    worded.current = verdict;
  // Once a knob has been turned, the verdict is on the last setting, and so is the rate beside it.
  const turned = stints.some((stint, at) => at > 0 && !stint.automatic) ? stints.at(-1)?.bytes_per_s : null;
  const rate = live ? samples.at(-1)?.bytes_per_s : (turned ?? report?.summary.bytes_per_s);
  const unit = rateUnit(rate ?? 0);
  return (
    <section className="verdict" aria-label="Verdict">
      <Words verdict={worded.current} live={live} />
      <div className="rate">
        <p data-test="rate" data-value={rate}>
          {rate !== undefined && (
            <>
              <b>{figure(rate / unit.size)}</b> {unit.name}
            </>
          )}
        </p>
        {expectation && (
          <span className="faint" data-test="expectation">
            {expectation.predicted !== null && `predicted ${shown(expectation.predicted)}, `}was{" "}
            {shown(expectation.before)}
          </span>
        )}
        {job &&
          simulations(job).map((text) => (
            <span key={text} className="tag">
              {text}
            </span>
          ))}
      </div>
    </section>
  );
}
