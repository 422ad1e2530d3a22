// Axes that change seldom, because redrawing one costs far more than a trace does.
import type { Unit } from "./units";

export interface Scale {
  top: number;
  ticks: number[];
}

/** A round number at or above `value`, cut in at most `parts` round steps. */
export function roundScale(value: number, parts: number): Scale {
  const rough = (value > 0 ? value : 1) / parts;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 2.5, 5].find((each) => each * power >= rough * (1 - 1e-9)) ?? 10);
  const steps = Math.max(1, Math.ceil(value / step - 1e-9));
  return {
    top: steps * step,
    ticks: Array.from({ length: steps + 1 }, (_, at) => Number((at * step).toPrecision(12))),
  };
}

/** For values up to `peak`, with some room above it, in the unit that suits them. */
export function valueScale(peak: number, unitFor: (value: number) => Unit): Scale & { unit: Unit } {
  const unit = unitFor(peak > 0 ? peak : 2e6);
  return { ...roundScale((1.15 * peak) / unit.size, 4), unit };
}

const FIRST_SPAN = 10;

/** The seconds that the time axis spans: the planned length, or for a run of unknown length a span that doubles. */
export function timeSpan(elapsed: number, planned: number | null, live: boolean): number {
  if (!live && elapsed > 0) return elapsed;
  if (planned !== null && planned <= 6 * FIRST_SPAN && elapsed <= 1.05 * planned) return planned;
  return FIRST_SPAN * 2 ** Math.max(0, Math.ceil(Math.log2(elapsed / FIRST_SPAN)));
}

export function timeTicks(span: number): number[] {
  const unit = span > 7200 ? 3600 : span > 150 ? 60 : 1;
  return roundScale(span / unit / 1.02, 5)
    .ticks.map((tick) => tick * unit)
    .filter((tick) => tick <= span * 1.001);
}

/** At most about `most` of the items: from each bucket, the one with the lowest value and the one with the highest. */
export function thinned<T>(items: T[], most: number, value: (item: T) => number): T[] {
  if (items.length <= most) return items;
  const size = Math.ceil((2 * items.length) / most);
  const kept: T[] = [];
  for (let start = 0; start < items.length; start += size) {
    const bucket = items.slice(start, start + size);
    const values = bucket.map(value);
    const ends = [values.indexOf(Math.min(...values)), values.indexOf(Math.max(...values))];
    kept.push(...bucket.filter((_, at) => ends.includes(at)));
  }
  return kept;
}
