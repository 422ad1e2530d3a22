// biome-ignore-all lint/suspicious/noArrayIndexKey: two keys that are not UTF-8 can look alike
import type { Tally } from "../../../backend/types";
import { Meter } from "../../../controls/Meter";
import { amount, grouped } from "../../../logic/units";

export function TallyTable({ name, tally: { distinct, top } }: { name: string; tally: Tally }) {
  const show = name === "bytes" ? amount : grouped;
  return (
    <>
      <p className="faint">
        {top.length < distinct ? `The top ${top.length} of ${grouped(distinct)}` : grouped(distinct)} distinct
      </p>
      <ol className="tally" style={{ gridTemplateRows: `repeat(${Math.ceil(top.length / 2)}, auto)` }}>
        {top.map(({ key, count }, rank) => (
          <li key={rank}>
            <span className="faint">{rank + 1}</span>
            <span className={key ? "cut" : "cut faint"} title={key}>
              {key || "(empty)"}
            </span>
            <Meter share={count / (top[0]?.count ?? count)} text={show(count)} />
          </li>
        ))}
      </ol>
    </>
  );
}
