import type { ReactNode } from "react";

interface Props<T> {
  label: string;
  /** In rising order; null stands for "off". */
  stops: T[];
  value: T;
  show: (value: T) => string;
  onChange: (value: T) => void;
  /** In place of the value as text. */
  children?: ReactNode;
}

export function Slider<T extends number | null>({ label, stops, value, show, onChange, children }: Props<T>) {
  const distances = stops.map((stop) =>
    stop === value ? -1 : stop && value ? Math.abs(Math.log(stop / value)) : Infinity,
  );
  const move = (at: number): void => {
    const stop = stops[at];
    if (stop !== undefined) onChange(stop);
  };
  return (
    <span className="slider">
      <input
        type="range"
        aria-label={label}
        aria-valuetext={show(value)}
        max={stops.length - 1}
        value={distances.indexOf(Math.min(...distances))}
        onChange={(event) => move(event.target.valueAsNumber)}
      />
      {children ?? <output>{show(value)}</output>}
    </span>
  );
}
