// What the Run screen shows, as a function of the events so far.
import type { Cell, Event, FormatRun, Job, Report, Sample, Stint, Verdict } from "../backend/types";

import { seconds } from "./units";

export interface RunState {
  /** An experiment is under way; `live` says that it is the run on the charts. */
  busy: boolean;
  live: boolean;
  stopping: boolean;
  preparing: { text: string; progress: number | null } | null;
  /** The job on the charts, as it was run. */
  job: Job | null;
  samples: Sample[];
  verdict: Verdict | null;
  report: Report | null;
  /** Newest first, the one on the charts included. */
  reports: Report[];
  formats: FormatRun[] | null;
  stints: Stint[];
  /** The knobs act on the run that is live. */
  turnable: boolean;
  /** What the advice that this run tries said it would do, and the rate before. */
  expectation: { predicted: number | null; before: number } | null;
  /** The sweep or search in progress, or the last. */
  survey: { cells: Cell[]; report: Report | null } | null;
}

export const NO_RUN: RunState = {
  busy: false,
  live: false,
  stopping: false,
  preparing: null,
  job: null,
  samples: [],
  verdict: null,
  report: null,
  reports: [],
  formats: null,
  stints: [],
  turnable: false,
  expectation: null,
  survey: null,
};

export const SAMPLES_A_SECOND = 5;
const KEPT_REPORTS = 20;

export function showing(report: Report): Partial<RunState> {
  return {
    live: false,
    job: report.job,
    samples: report.samples,
    verdict: report.verdict,
    stints: report.stints,
    report,
  };
}

export function advance(state: RunState, event: Event): Partial<RunState> {
  switch (event.kind) {
    case "preparing":
      return { preparing: event };
    case "started":
      return {
        live: true,
        preparing: null,
        job: event.job,
        samples: [],
        verdict: null,
        report: null,
        formats: null,
        stints: [],
      };
    case "sampled":
      return {
        preparing: null,
        samples: [...state.samples, event.sample],
        verdict: event.verdict,
        stints: event.stints,
      };
    case "turned":
      return { job: event.job, expectation: null };
    case "surveyed":
      return {
        survey: { cells: event.cells, report: null },
        preparing: { text: `${seconds(Math.ceil(event.left_s))} left`, progress: event.progress },
      };
    case "finished":
      if (event.report.best) return { survey: { cells: event.report.cells, report: event.report } };
      return { ...showing(event.report), reports: [event.report, ...state.reports].slice(0, KEPT_REPORTS) };
    case "formats_compared":
      return { formats: event.runs };
    case "failed":
      return state.live ? { live: false, verdict: null } : {};
    default:
      return {};
  }
}
