import { useEffect, useState } from "react";
import { ladder } from "../../../backend";
import type { Report, Step } from "../../../backend/types";
import { Meter } from "../../../controls/Meter";
import { Term } from "../../../controls/Term";
import { rate } from "../../../logic/units";
import { catalog } from "../../../state/facts";

const OWN_HELP = "The job as it was set. The bars are on a logarithmic scale.";

/** The ceilings on one axis, with the run's own rate among them. */
export function Ladder({ report: { ceilings, summary, findings } }: { report: Report }) {
  const [steps, setSteps] = useState<Step[]>([]);
  useEffect(() => void ladder(ceilings, summary.bytes_per_s).then(setSteps), [ceilings, summary]);
  return (
    steps.length > 0 && (
      <div className="ladder">
        <ol>
          {steps.map(({ rung, label, length, rate: value }) => (
            <li key={label} data-rung={rung === null ? "own" : rung === "storage" ? "io" : "cpu"}>
              <Term help={catalog.rungs.find((each) => each.value === rung)?.help ?? OWN_HELP}>{label}</Term>
              <Meter share={length} text={rate(value)} />
            </li>
          ))}
        </ol>
        <p>{findings.join(" ")}</p>
      </div>
    )
  );
}
