import { Check, Copy, Sparkles } from "lucide-react";
import { useState } from "react";
import type { Cell, Report } from "../../backend/types";
import { binary, figure, plural, rate, seconds } from "../../logic/units";
import { catalog } from "../../state/facts";
import { useRun } from "../../state/run";
import { useSetup } from "../../state/setup";
import { startTune } from "../../state/tune";
import { load } from "./HeatMap";

function Command({ text }: { text: string }) {
  const [copied, setCopied] = useState(false);
  const Icon = copied ? Check : Copy;
  return (
    <>
      <code className="cut">{text}</code>
      <button type="button" onClick={() => navigator.clipboard.writeText(text).then(() => setCopied(true))}>
        <Icon size={14} aria-hidden /> {copied ? "Copied" : "Copy"}
      </button>
    </>
  );
}

export function Recommendation({ report, best }: { report: Report | null; best: Cell | undefined }) {
  const busy = useRun((state) => state.busy);
  const hasInput = useSetup((state) => state.inspection !== null);
  const found = report?.best;
  return (
    <section className="recommendation" aria-label="Recommendation">
      <div>
        {found && best ? (
          <>
            <h2 data-test="best">
              {plural(best.threads, "thread")}, {binary(best.chunk_bytes)} chunks{best.io !== "read" && `, ${best.io}`}:{" "}
              {rate(found.bytes_per_s)}
            </h2>
            <p>
              {report.ending === "stopped" && "Stopped early. "}
              {found.gain === 1
                ? "These are the starting settings. "
                : found.gain !== null && `That is ${figure(found.gain)} times the starting settings. `}
              {found.reason} <span className="faint">{report.notices.join(" ")}</span>
            </p>
            <div className="command">
              <button type="button" onClick={() => load(best)}>
                Use these settings
              </button>
              <Command key={found.command} text={found.command} />
            </div>
          </>
        ) : (
          <>
            <h2>Which settings suit this job?</h2>
            <p>
              {hasInput ? "Let" : "Choose a file. Then let"} Chokepoint search for the cheapest settings that are as
              fast as any, or sweep a grid to see the whole landscape. Every trial starts from the same state of the
              cache.
            </p>
          </>
        )}
      </div>
      <button type="button" className="primary" disabled={busy || !hasInput} onClick={startTune}>
        <Sparkles size={14} aria-hidden /> Find the best in {seconds(catalog.tune_budget_s)}
      </button>
    </section>
  );
}
