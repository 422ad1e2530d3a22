export interface Chip<T> {
  value: T;
  label: string;
}

interface Props<T> {
  chips: Chip<T>[];
  chosen: T[];
  onPick: (value: T) => void;
}

const MOST_CHIPS = 200;

/** Values on offer, any number of which may be chosen. */
export function Chips<T extends string | number>({ chips, chosen, onPick }: Props<T>) {
  return (
    <div className="chips">
      {chips.slice(0, MOST_CHIPS).map(({ value, label }) => (
        <button key={value} type="button" aria-pressed={chosen.includes(value)} onClick={() => onPick(value)}>
          {label}
        </button>
      ))}
    </div>
  );
}
