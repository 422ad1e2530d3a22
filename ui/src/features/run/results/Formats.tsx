import type { FormatRun } from "../../../backend/types";
import { CauseTag } from "../../../controls/CauseTag";
import { Meter } from "../../../controls/Meter";
import { labelOf } from "../../../logic/describe";
import { amount, rate, seconds } from "../../../logic/units";
import { catalog } from "../../../state/facts";

export function Formats({ runs }: { runs: FormatRun[] }) {
  const longest = Math.max(...runs.map((run) => run.pass_s));
  const checksums = runs.map((run) => run.output_xxh64);
  const agreement =
    new Set(checksums).size === 1 ? "All three give the same output." : "The outputs differ: PSV widens short rows.";
  return (
    <>
      <table className="figures">
        <thead>
          <tr>
            {["Format", "Size", "Rate", "Verdict", "Time for the same rows"].map((name) => (
              <th key={name}>{name}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {runs.map((run) => (
            <tr key={run.format}>
              <td>{labelOf(catalog.formats, run.format)}</td>
              <td>{amount(run.stored_bytes)}</td>
              <td>{rate(run.bytes_per_s)}</td>
              <td>
                <CauseTag cause={run.cause} />
              </td>
              <td>
                <Meter share={run.pass_s / longest} text={seconds(run.pass_s)} />
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      <p className="faint">From a warm cache. {!checksums.includes(null) && agreement}</p>
    </>
  );
}
