// The experiment in progress, and those before it.
import { create } from "zustand";
import { begin, type Experiment, withFlags } from "../backend";
import type { Advice, Event, Job, Request } from "../backend/types";
import { knobsOf, toRun } from "../logic/job";
import { advance, NO_RUN, type RunState } from "../logic/runState";
import { catalog } from "./facts";
import { chooseFiles, inspected, useSetup } from "./setup";

export const useRun = create<RunState>(() => NO_RUN);

let current: Experiment | null = null;

/** Recharts measures itself in one frame, lays itself out in the next and paints in a third. */
async function drawn(): Promise<void> {
  for (let frames = 0; frames < 5; frames++) await new Promise(requestAnimationFrame);
}

/** Gives the last event. Only one experiment runs at a time, since two would spoil each other's figures. */
async function conduct(request: Request, expectation: RunState["expectation"] = null): Promise<Event | undefined> {
  if (current) return undefined;
  let last: Event | undefined;
  useSetup.setState({ problem: null });
  useRun.setState({ busy: true, stopping: false, turnable: request.kind === "run" });
  current = begin(request, (event) => {
    last = event;
    if (event.kind === "failed" && !useRun.getState().stopping) useSetup.setState({ problem: event.problem });
    if (event.kind === "turned") useSetup.setState({ problem: event.refusal });
    useRun.setState((state) => advance(state, event));
    if (event.kind !== "started") return;
    useRun.setState({ expectation });
    void drawn().then(() => current?.control({ kind: "ready" }));
  });
  await current.ended;
  current = null;
  useRun.setState({ busy: false, live: false, turnable: false, stopping: false, preparing: null });
  return last;
}

/** Conducts the request that `make` makes of the form's job, once its input has been looked at. */
export async function withJob(make: (job: Job) => Request, expectation?: RunState["expectation"]): Promise<void> {
  const fine = await inspected();
  const { job, inspection } = useSetup.getState();
  if (fine && inspection) await conduct(make(toRun(job, inspection.input.format, catalog)), expectation);
}

/** The job for an experiment that times it many times over, and so sets its own length and writes nothing. */
export const forTrials = (job: Job): Job => ({ ...job, duration_s: null, out: null });

export const startRun = (): Promise<void> => withJob((job) => ({ kind: "run", job }));
export const explain = (): Promise<void> => withJob((job) => ({ kind: "explain", job: forTrials(job) }));
export const compareFormats = (): Promise<void> => withJob((job) => ({ kind: "compare_formats", job }));

export async function stopRun(): Promise<void> {
  if (!current) return;
  useRun.setState({ stopping: true });
  current.control({ kind: "stop" });
  await current.ended;
}

/** Runs again with the advice applied, to show what it predicted beside what happens. */
export async function tryAdvice({ flags, predicted_bytes_per_s }: Advice): Promise<void> {
  await stopRun();
  const { report, stints } = useRun.getState();
  const before = stints.at(-1)?.bytes_per_s ?? report?.summary.bytes_per_s ?? 0;
  useSetup.setState({ job: await withFlags(useSetup.getState().job, flags) });
  await withJob((job) => ({ kind: "run", job }), { predicted: predicted_bytes_per_s, before });
}

export async function trySample(): Promise<void> {
  const made = await conduct({ kind: "sample", format: "csv" });
  if (made?.kind === "generated" && (await chooseFiles([made.path]))) await startRun();
}

useSetup.subscribe(({ job }, earlier) => {
  const knobs = knobsOf(job);
  if (!knobs || !useRun.getState().turnable || JSON.stringify(knobs) === JSON.stringify(knobsOf(earlier.job))) return;
  current?.control({ kind: "turn", knobs });
});
