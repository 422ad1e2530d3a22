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

/** Other programs' traffic may raise an axis by this factor. Beyond it their line leaves the chart. */
const MOST_STRETCH = 2;

/** The highest value that an axis must hold, so that other programs cannot flatten the job's own lines. */
export const peakToHold = (own: number, others: number): number =>
  own > 0 ? Math.max(own, Math.min(others, MOST_STRETCH * own)) : others;

const FIRST_SPAN = 10;

/** The seconds that the time axis spans: the planned length, or for a run of unknown length a span that doubles. */
export function timeSpan(elapsed: number, planned: number | null, live: boolean): number {
  if (!live && elapsed > 0) return elapsed;
  if (planned !== null && planned <= 6 * FIRST_SPAN && elapsed <= 1.05 * planned) return planned;
  return FIRST_SPAN * 2 ** Math.max(0, Math.ceil(Math.log2(elapsed / FIRST_SPAN)));
}

/** Round times from `from` to `to`, in a unit that suits how far apart they are. */
export function timeTicks(from: number, to: number): number[] {
  const unit = to - from > 7200 ? 3600 : to - from > 150 ? 60 : 1;
  const step = unit * (roundScale((to - from) / unit / 1.02, 5).ticks[1] ?? 1);
  const first = Math.ceil(from / step);
  const count = Math.floor((to * 1.001) / step) - first + 1;
  return Array.from({ length: count }, (_, at) => Number(((first + at) * step).toPrecision(12))).filter(
    (tick) => tick <= to + step / 20,
  );
}

/** No closer than this, in seconds, is there anything to see. */
const CLOSEST = 0.8;

/** This stretch, widened and moved so that it lies within a run of this length; null if that is all of it. */
export function fittedZoom([from, to]: readonly [number, number], length: number): [number, number] | null {
  const wide = Math.max(to - from, CLOSEST);
  const start = Math.min(Math.max(0, (from + to - wide) / 2), length - wide);
  return wide < length ? [start, start + wide] : null;
}

export const powersOfTwo = (most: number): number[] => Array.from({ length: Math.log2(most) + 1 }, (_, at) => 2 ** at);
