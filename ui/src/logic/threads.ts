// When the bars of thread time are worth drawing again.
import type { State, ThreadRow } from "../backend/types";

/** A share that moves by less than this is jitter. */
const JITTER = 0.04;

export function differ(shown: ThreadRow[], latest: ThreadRow[]): boolean {
  const moved = (row: ThreadRow, at: number): boolean => {
    const before = shown[at];
    const states = Object.keys({ ...row.shares, ...before?.shares }) as State[];
    return (
      before?.name !== row.name ||
      states.some((state) => Math.abs((row.shares[state] ?? 0) - (before.shares[state] ?? 0)) > JITTER)
    );
  };
  return shown.length !== latest.length || latest.some(moved);
}
