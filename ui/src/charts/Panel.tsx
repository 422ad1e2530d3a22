import { memo, type ReactNode } from "react";
import { Term } from "../controls/Term";

export interface Key {
  label: string;
  /** The name of a colour of the theme. */
  colour: string;
  mark: "line" | "dashed" | "area" | "block" | "hatched" | "ramp";
  help?: string;
}

interface Props {
  title: string;
  help: string;
  unit: string;
  keys: Key[];
  children: ReactNode;
}

const Heading = memo(
  ({ title, help, unit, keys }: Omit<Props, "children">) => (
    <figcaption>
      <h3>
        <Term help={help}>{title}</Term> <span className="faint">{unit}</span>
      </h3>
      <ul className="legend">
        {keys.map(({ label, colour, mark, help }) => (
          <li key={label}>
            <i className={mark} style={{ color: `var(--${colour})` }} />
            {help ? <Term help={help}>{label}</Term> : label}
          </li>
        ))}
      </ul>
    </figcaption>
  ),
  (old, now) =>
    old.unit === now.unit && old.keys.map((key) => key.label).join() === now.keys.map((key) => key.label).join(),
);

export function Panel({ children, ...heading }: Props) {
  return (
    <figure className="panel" aria-label={heading.title}>
      <Heading {...heading} />
      <div className="plot">{children}</div>
    </figure>
  );
}
