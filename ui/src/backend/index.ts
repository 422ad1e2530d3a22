// The only module that talks to the shell.
import { Channel, invoke } from "@tauri-apps/api/core";
import { listen } from "@tauri-apps/api/event";
import { getCurrentWebview } from "@tauri-apps/api/webview";
import type {
  Catalog,
  Ceiling,
  Comparison,
  Control,
  Entry,
  Event,
  Export,
  Grid,
  Job,
  Problem,
  Report,
  Request,
  Step,
} from "./types";

export interface Opening<Remembered> {
  remembered: Remembered | null;
  catalog: Catalog;
  home: string | null;
  job: Job;
  start: boolean;
}

/** A typed command line. */
export interface Typed {
  words: string[];
  /** With the input in place of `{file}`; and as a line, as the first trial of a sweep would run it. */
  filled: string[];
  first: string;
  takes_threads: boolean;
  takes_chunk: boolean;
}

export interface Experiment {
  /** Settles after the last event. */
  ended: Promise<void>;
  control: (control: Control) => void;
}

export const opening = <Remembered>(): Promise<Opening<Remembered>> => invoke("opening");

export const remember = (settings: unknown): Promise<void> => invoke("remember", { settings });

export const setZoom = (factor: number): Promise<void> => invoke("set_zoom", { factor });

export const toggleFullScreen = (): Promise<void> => invoke("toggle_full_screen");

export const asProblem = (error: unknown): Problem =>
  typeof error === "object" && error !== null && "usage" in error
    ? (error as Problem)
    : { message: String(error), field: null, usage: false };

export function begin(request: Request, onEvent: (event: Event) => void): Experiment {
  const events = new Channel<Event | null>();
  const begun = invoke("begin", { request, events });
  const ended = new Promise<void>((end) => {
    events.onmessage = (event) => (event === null ? end() : onEvent(event));
    begun.catch((error: unknown) => {
      onEvent({ kind: "failed", problem: asProblem(error) });
      end();
    });
  });
  return {
    ended,
    control: (control) => void Promise.allSettled([begun.then(() => invoke("control", { id: events.id, control }))]),
  };
}

/** The last event of an experiment whose others do not matter. */
export async function ask(request: Request): Promise<Event | undefined> {
  let last: Event | undefined;
  await begin(request, (event) => {
    last = event;
  }).ended;
  return last;
}

export const withFlags = (job: Job, flags: string[]): Promise<Job> => invoke("with_flags", { job, flags });

export const pickInput = (folder: boolean): Promise<string[]> => invoke("pick_input", { folder });

export const pickOutput = (): Promise<string | null> => invoke("pick_output");

export const typedCommand = (line: string, file: string | null, threads: number, chunk: number): Promise<Typed> =>
  invoke("typed_command", { line, file, threads, chunk });

export const copy = (text: string): Promise<void> => invoke("copy", { text });

export const closeWindow = (): Promise<void> => invoke("close");

/** The shell holds the window open while a launched program runs, and leaves the question to the page. */
export function onCloseAsked(ask: () => void): () => void {
  const listening = listen("close-asked", ask);
  return () => void listening.then((stop) => stop());
}

export const pickReports = (): Promise<string[]> => invoke("pick_reports");

export const commandLine = (job: Job, grid: Grid | null = null): Promise<string> =>
  invoke("command_line", { job, grid });

/** Words as one line that a shell reads back as the same words. */
export const quoted = (words: string[]): Promise<string> => invoke("quoted", { words });

export const sweptGrid = (report: Report): Promise<Grid> => invoke("swept_grid", { report });

export const ladder = (ceilings: Ceiling[], own: number): Promise<Step[]> => invoke("ladder", { ceilings, own });

export const history = {
  list: (): Promise<Entry[]> => invoke("list_reports"),
  read: (id: string): Promise<Report> => invoke("read_report", { id }),
  rename: (id: string, title: string): Promise<void> => invoke("rename_report", { id, title }),
  delete: (id: string): Promise<void> => invoke("delete_report", { id }),
  restore: (id: string): Promise<void> => invoke("restore_report", { id }),
  /** Null for a file that is not a report, unless it `must` be one. */
  import: (path: string, must: boolean): Promise<string | null> => invoke("import_report", { path, must }),
  compare: (a: Report, b: Report): Promise<Comparison> => invoke("compare_reports", { a, b }),
};

type Exported = { a: Report; b: Report | undefined; format: Export; includeData: boolean };

export const exportText = (what: Exported): Promise<string> => invoke("export_text", what);

/** Gives the name that it was saved under, or null if the user cancelled. */
export const exportFile = (what: Exported): Promise<string | null> => invoke("export_file", what);

/** Calls `hover` as files are dragged over the window and away, and `drop` when they are let go. */
export function onFileDrop(hover: (over: boolean) => void, drop: (paths: string[]) => void): () => void {
  const listening = getCurrentWebview().onDragDropEvent(({ payload }) => {
    hover(payload.type === "enter" || payload.type === "over");
    if (payload.type === "drop" && payload.paths.length > 0) drop(payload.paths);
  });
  return () => void listening.then((stop) => stop());
}
