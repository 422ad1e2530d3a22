import type { Report } from "../../../backend/types";
import { Meter } from "../../../controls/Meter";
import { Term } from "../../../controls/Term";
import { rate } from "../../../logic/units";
import { catalog } from "../../../state/facts";

/** The ceilings on one logarithmic axis, which starts at a third of the lowest, with the run's own rate among them. */
export function Ladder({ report: { ceilings, summary, findings } }: { report: Report }) {
  const own = {
    label: "This run",
    help: "The job as it was set. The bars are on a logarithmic scale.",
    value: summary.bytes_per_s,
    bound: "own",
  };
  const rungs = ceilings.map(({ name, bytes_per_s, simulated }) => {
    const { label = "", help = "" } = catalog.rungs.find(({ value }) => value === name) ?? {};
    return {
      label: simulated ? `${label} (sim.)` : label,
      help,
      value: bytes_per_s,
      bound: name === "storage" ? "io" : "cpu",
    };
  });
  const all = [...rungs, own].sort((one, other) => other.value - one.value);
  const bottom = Math.max(1, (all.at(-1)?.value ?? 0) / 3);
  const share = (value: number): number => Math.log(value / bottom) / Math.log((all[0]?.value ?? 1) / bottom);
  return (
    <div className="ladder">
      <ol>
        {all.map(({ label, help, value, bound }) => (
          <li key={label} data-rung={bound}>
            <Term help={help}>{label}</Term>
            <Meter share={share(value)} text={rate(value)} />
          </li>
        ))}
      </ol>
      <p>{findings.join(" ")}</p>
    </div>
  );
}
