import type { Mark } from "./TimeChart";

/** A line at each change of a setting. A label has the room up to the next line. */
export function Marks({ marks, span, labelled }: { marks: Mark[]; span: number; labelled?: boolean }) {
  return (
    <div className="canvas in-frame marks">
      {marks.map(({ at, label }, index) => (
        <span
          key={at}
          style={{ left: `${(100 * at) / span}%`, right: `${100 - (100 * (marks[index + 1]?.at ?? span)) / span}%` }}
        >
          {labelled && label}
        </span>
      ))}
    </div>
  );
}
