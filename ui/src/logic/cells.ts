// Cuts through a sweep's cells.
import type { Cell } from "../backend/types";

export const rising = (values: number[]): number[] => [...new Set(values)].sort((one, other) => one - other);

export interface Step {
  at: number;
  rate: number;
  /** What the first step's rate would become if it grew in step with `at`. */
  ideal: number;
}

/** The measured cells that differ from `through` in this one setting, in rising order of it. */
export function curve(cells: Cell[], through: Cell, along: "threads" | "chunk_bytes"): Step[] {
  const fixed = along === "threads" ? "chunk_bytes" : "threads";
  const line = cells.filter(
    (cell) => cell.trials.length > 0 && cell.io === through.io && cell[fixed] === through[fixed],
  );
  const [first] = line.sort((one, other) => one[along] - other[along]);
  return line.map((cell) => ({
    at: cell[along],
    rate: cell.bytes_per_s,
    ideal: first ? (first.bytes_per_s * cell[along]) / first[along] : 0,
  }));
}
