// Keeps the form's job in step with its input. Which transform suits which format comes from the catalog.
import type { Catalog, Format, Inspection, Job, Knobs, Machine, Use } from "../backend/types";

/** A gigabyte can pass in 50 ms, so the window repeats a small file, or stops early in a huge one, to last this long. */
export const WINDOW_SECONDS = 10;

const TRANSFORM_FIELDS = ["pattern", "columns", "column", "prefix", "field", "to", "site"] as const;
export type TransformField = (typeof TRANSFORM_FIELDS)[number];

export const findUse = (job: Job, format: Format, catalog: Catalog): Use | undefined =>
  catalog.uses.find((use) => use.format === format && use.transform === job.transform);

/** The command line's job, with the window's defaults for what it left out. */
export function windowJob(job: Job, catalog: Catalog, machine: Machine | null): Job {
  return {
    ...job,
    duration_s: job.duration_s ?? WINDOW_SECONDS,
    threads: job.threads ?? Math.min(machine?.usable_cores ?? 1, catalog.max_threads),
    chunk_bytes: job.chunk_bytes ?? catalog.default_chunk_bytes,
  };
}

/** What was said about one file's format and columns does not hold for the next. */
export function forNewInput(job: Job, files: string[]): Job {
  if (files.join("\0") === job.files.join("\0")) return job;
  const dialect = { format: null, delimiter: null, no_header: false, skip: null, encoding: null };
  return { ...job, ...dialect, files, columns: null, column: null, field: null };
}

export const changesReading = (settings: Partial<Job>): boolean =>
  ["format", "delimiter", "no_header", "skip", "encoding"].some((name) => name in settings);

/** The job with a transform that suits the input, and a first choice for each setting that the file can suggest. */
export function fitted(job: Job, { input, fields }: Inspection, catalog: Catalog): Job {
  const suits = findUse(job, input.format, catalog) !== undefined;
  return {
    ...job,
    transform: input.foreign ? "read" : suits ? job.transform : "parse",
    column: job.column ?? "1",
    columns: job.columns ?? "1",
    field: job.field ?? fields[0] ?? null,
    to: job.to ?? catalog.tables.find((format) => format !== input.format) ?? null,
  };
}

/** The job without the settings that its transform does not take. A job that writes a file makes one whole pass. */
export function toRun(job: Job, format: Format, catalog: Catalog): Job {
  const use = findUse(job, format, catalog);
  const unused = TRANSFORM_FIELDS.filter((field) => !use?.fields.includes(field)).map((field) => [field, null]);
  const out = use?.writes_output ? job.out : null;
  const checksum = job.checksum && use?.writes_output === true;
  return { ...job, ...Object.fromEntries(unused), out, checksum, duration_s: out === null ? job.duration_s : null };
}

/** The settings that can change during a run; null while the thread count is being retyped. */
export function knobsOf({
  threads,
  chunk_bytes,
  sim_disk_bytes_per_s,
  sim_latency_s,
  sim_cpu_bytes_per_s,
}: Job): Knobs | null {
  return threads && chunk_bytes
    ? { threads, chunk_bytes, sim_disk_bytes_per_s, sim_latency_s, sim_cpu_bytes_per_s }
    : null;
}

/** A comma-separated list of columns with this one added, or taken out if it is there. */
export function toggled(list: string | null, column: string): string {
  const columns = (list ?? "")
    .split(",")
    .map((each) => each.trim())
    .filter(Boolean);
  return (columns.includes(column) ? columns.filter((each) => each !== column) : [...columns, column]).join(",");
}

/** A path as people paste it: perhaps in quotes, or from the home folder. */
export function typedPath(text: string, home: string | null): string {
  const path = text.trim().replace(/^(["'])(.*)\1$/, "$2");
  return home !== null && /^~(\/|$)/.test(path) ? home + path.slice(1) : path;
}
