import { beforeAll, expect, test } from "vitest";
import { call, generated, json, refusal, report } from "./harness.mjs";

// The simulations make each bottleneck far larger than any noise, so that these hold on a busy machine too.
beforeAll(() => void generated("csv", "table.csv", "64MiB"));

test.each([
  ["one-core", "--sim-cpu 50MB/s --threads 1"],
  ["bandwidth", "--sim-disk 5MB/s --chunk 8KiB"],
  ["latency", "--sim-disk 2GB/s --sim-latency 30ms --chunk 1MiB --threads 1"],
  ["no-overlap", "--sim-disk 20MB/s --sim-cpu 20MB/s --threads 1"],
])("run names %s for %s", (cause, flags) => {
  expect(report(`table.csv --duration 1s ${flags}`).verdict.cause).toBe(cause);
});

test("every pipeline and way of sharing a tally gives the same answer", () => {
  const log = generated("log", "access.log", "8MiB");
  const tallies = (flags) => report(`${log} --transform top-requests --threads 3 ${flags}`).result;
  const designs = ["single-reader --tally shared", "line-reader --tally sharded", "lockstep", "fixed-split"];
  expect(designs.map((design) => tallies(`--pipeline ${design}`))).toEqual(designs.map(() => tallies("--chunk auto")));
});

test("explain gives the ladder, and advice whose flags apply it", () => {
  const job = "table.csv --sim-disk 20MB/s --sim-cpu 30MB/s --threads 1 --pipeline lockstep --duration 1s";
  const { ceilings, findings, whole_input_s, verdict } = json(`explain ${job}`);
  const rung = Object.fromEntries(ceilings.map(({ name, bytes_per_s }) => [name, bytes_per_s / 1e6]));
  expect(Object.keys(rung)).toEqual(["storage", "cache", "framing", "parsing", "one-core", "all-cores"]);
  expect(rung.storage).toBeCloseTo(20, -1);
  expect(findings[0]).toMatch(/You are at \d+% of what the simulated disk allows/);
  expect(findings.join()).toContain("the job is slow");
  expect(whole_input_s[0]).toBeGreaterThan(4);
  expect(verdict.cause).toBe("no-overlap");
  expect(report([job, verdict.advice[0].flags]).verdict.cause).toBe("bandwidth");
  expect(refusal(2, "explain -", { input: "a\n" })).toContain("only once");
});

test("a job at its limit is told so", () => {
  expect(call("explain table.csv --sim-disk 50MB/s --duration 500ms").stdout).toMatch(
    /Ceilings.*at the limit of the disk/s,
  );
});

test("sweep times every cell of the grid, and marks the ties", () => {
  const { cells, best } = json(
    "sweep table.csv --sim-latency 5ms --threads 9 --threads 4,1 --chunk 4KiB,64KiB --repeat 2 --duration 150ms",
  );
  const seen = cells.map((cell) => [cell.threads, cell.chunk_bytes, cell.trials.length, cell.ties_fastest]);
  expect(seen).toEqual([
    [1, 4096, 2, false],
    [1, 65_536, 2, false],
    [4, 4096, 2, false],
    [4, 65_536, 2, true],
  ]);
  expect(best.flags).toEqual(["--threads", "4", "--chunk", "64KiB"]);
  expect(refusal(2, "sweep table.csv --threads 1,0")).toContain("from 1 to 1024");
});

test("tune leaves settings that are far too small", () => {
  const { best, cells } = json(
    "tune table.csv --sim-disk 200MB/s --sim-latency 5ms --threads 1 --chunk 4KiB --budget 3s",
  );
  expect(best.gain).toBeGreaterThan(50);
  expect(cells[best.cell].bytes_per_s).toBe(best.bytes_per_s);
  expect(best.command).toContain(best.flags.join(" "));
});

test("--chunk auto grows the chunks on a disk with latency, and says so", () => {
  const { stints, job } = report("table.csv --sim-latency 10ms --threads 1 --chunk auto --duration 2s");
  expect(job.chunk_bytes).toBe("auto");
  expect(stints.at(-1).automatic).toBe(true);
  expect(stints.at(-1).knobs.chunk_bytes).toBeGreaterThan(1 << 20);
});
