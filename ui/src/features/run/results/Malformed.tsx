import type { Outcome } from "../../../backend/types";
import { grouped, plural } from "../../../logic/units";

export function Malformed({ result: { malformed, malformed_at } }: { result: Outcome }) {
  const all = plural(malformed ?? 0, "malformed record");
  return (
    <>
      <p className="faint">
        {malformed_at.length < (malformed ?? 0) ? `The first ${malformed_at.length} of ${all}` : all}, by first byte
      </p>
      <ul className="places">
        {malformed_at.map(({ file, offset }) => (
          <li key={`${file} ${offset}`}>
            byte {grouped(offset)}
            {file && ` of ${file}`}
          </li>
        ))}
      </ul>
    </>
  );
}
