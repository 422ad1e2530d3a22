// The experiment in progress, and those before it.
import { create } from "zustand";
import { begin, type Experiment } from "../backend";
import type { Event, Request } from "../backend/types";
import { toRun } from "../logic/job";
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
async function conduct(request: Request): Promise<Event | undefined> {
  if (current) return undefined;
  let last: Event | undefined;
  useSetup.setState({ problem: null });
  useRun.setState({ busy: true, stopping: false });
  current = begin(request, (event) => {
    last = event;
    if (event.kind === "failed" && !useRun.getState().stopping) useSetup.setState({ problem: event.problem });
    useRun.setState((state) => advance(state, event));
    if (event.kind === "started") void drawn().then(() => current?.control({ kind: "ready" }));
  });
  await current.ended;
  current = null;
  useRun.setState({ busy: false, live: false, stopping: false, preparing: null });
  return last;
}

async function withJob(kind: "run" | "compare_formats"): Promise<void> {
  const fine = await inspected();
  const { job, inspection } = useSetup.getState();
  if (fine && inspection) await conduct({ kind, job: toRun(job, inspection.input.format, catalog) });
}

export const startRun = (): Promise<void> => withJob("run");
export const compareFormats = (): Promise<void> => withJob("compare_formats");

export function stopRun(): void {
  if (current) useRun.setState({ stopping: true });
  current?.control({ kind: "stop" });
}

export async function trySample(): Promise<void> {
  const made = await conduct({ kind: "sample", format: "csv" });
  if (made?.kind === "generated" && (await chooseFiles([made.path]))) await startRun();
}
