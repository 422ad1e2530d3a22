// The verdict over time.
import type { Cause, Sample } from "../backend/types";

export interface Phase {
  cause: Cause;
  from: number;
  to: number;
}

/** One phase for each stretch of samples with the same verdict. */
export function phases(samples: Sample[]): Phase[] {
  const all: Phase[] = [];
  for (const { cause, t_s } of samples) {
    const last = all.at(-1);
    if (last && (cause === null || last.cause === cause)) last.to = t_s;
    else if (cause !== null) all.push({ cause, from: last?.to ?? 0, to: t_s });
  }
  return all;
}
