// What the Run screen shows, as a function of the events so far.
import type { Event, FormatRun, Job, Report, Sample, Verdict } from "../backend/types";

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
};

export const SAMPLES_A_SECOND = 5;
const KEPT_REPORTS = 20;

export function showing(report: Report): Partial<RunState> {
  return { live: false, job: report.job, samples: report.samples, verdict: report.verdict, report };
}

export function advance(state: RunState, event: Event): Partial<RunState> {
  switch (event.kind) {
    case "preparing":
      return { preparing: event };
    case "started":
      return { live: true, preparing: null, job: event.job, samples: [], verdict: null, report: null, formats: null };
    case "sampled":
      return { preparing: null, samples: [...state.samples, event.sample], verdict: event.verdict };
    case "finished":
      return { ...showing(event.report), reports: [event.report, ...state.reports].slice(0, KEPT_REPORTS) };
    case "formats_compared":
      return { formats: event.runs };
    case "failed":
      return state.live ? { live: false, verdict: null } : {};
    default:
      return {};
  }
}
