import { describe, expect, test } from "vitest";
import { fitted, forNewInput, toggled, toRun, typedPath } from "./job";
import { phases } from "./phases";
import { advance, NO_RUN } from "./runState";
import { interpolated, meanRows, within } from "./samples";
import { fittedZoom, peakToHold, roundScale, timeSpan, timeTicks } from "./scales";
import { differ } from "./threads";
import { binary, clock, rate, seconds } from "./units";

test("rates are decimal and buffers binary, to three digits", () => {
  expect([rate(1.2149e9), rate(999.7e6), binary(131_072), binary(1000), seconds(0.0123), seconds(300)]).toEqual([
    "1.21 GB/s",
    "1 GB/s",
    "128 KiB",
    "1,000 B",
    "12.3 ms",
    "5 min",
  ]);
});

describe("axes", () => {
  test("end on a round number above the data", () => {
    expect(roundScale(7.3, 4)).toEqual({ top: 8, ticks: [0, 2, 4, 6, 8] });
    expect(roundScale(0.3, 4).ticks).toEqual([0, 0.1, 0.2, 0.3]);
  });

  test("make room for other programs' traffic, but not so much as to flatten the job", () => {
    expect([peakToHold(10, 3), peakToHold(10, 15), peakToHold(10, 900), peakToHold(0, 900)]).toEqual([10, 15, 20, 900]);
  });

  test("time spans the plan, doubles without one, and fits a finished run", () => {
    expect([timeSpan(1, 3, true), timeSpan(0, null, true), timeSpan(25, null, true), timeSpan(1.5, 10, false)]).toEqual(
      [3, 10, 40, 1.5],
    );
    expect([timeTicks(0, 3600), timeTicks(3.1, 4)]).toEqual([
      [0, 1200, 2400, 3600],
      [3.2, 3.4, 3.6, 3.8, 4],
    ]);
    expect([0.5, 119, 1200, 1210, 7261].map(clock)).toEqual(["0.5 s", "119 s", "20 min", "20:10", "2:01:01"]);
  });

  test("a zoom stays within the run, and no closer than its samples", () => {
    expect(
      [
        [-2, 2],
        [9.5, 9.5],
        [-1, 20],
      ].map((stretch) => fittedZoom(stretch, 10)),
    ).toEqual([[0, 4], [9.1, 9.9], null]);
  });

  test("a run is read between its samples, and its threads over a stretch", () => {
    const samples = [1, 2, 3, 4].map((t_s) => ({
      t_s,
      threads: [{ name: "a", count: 1, shares: t_s > 3 ? { reading: 1 } : {} }],
    }));
    expect([0, 2.5, 5].map(interpolated(samples, ({ t_s }) => 10 * t_s))).toEqual([10, 25, null]);
    expect(meanRows(within(samples, 3.2, 3.8))[0].shares).toEqual({ reading: 0.5 });
  });
});

describe("the form", () => {
  const use = (format, transform, fields, writes_output) => ({ format, transform, fields, writes_output });
  const catalog = {
    tables: ["csv", "bsv"],
    uses: [use("csv", "select", ["columns"], true), use("csv", "parse", [], false)],
  };
  const job = {
    files: ["a"],
    transform: "select",
    columns: "2",
    pattern: "x",
    out: "b",
    checksum: true,
    duration_s: 10,
    skip: 1,
  };

  test("runs only the settings that its transform takes", () => {
    expect(toRun(job, "csv", catalog)).toMatchObject({ columns: "2", pattern: null, out: "b", duration_s: null });
    expect(toRun({ ...job, transform: "parse" }, "csv", catalog)).toMatchObject({
      out: null,
      checksum: false,
      duration_s: 10,
    });
  });

  test("follows its input", () => {
    expect(forNewInput(job, ["a"])).toBe(job);
    expect(forNewInput(job, ["c"])).toMatchObject({ columns: null, skip: null, pattern: "x" });
    expect(fitted(job, { input: { format: "jsonl" }, fields: ["id"] }, catalog)).toMatchObject({
      transform: "parse",
      field: "id",
    });
    expect(fitted(job, { input: { format: "lines", foreign: "a zip archive" }, fields: [] }, catalog).transform).toBe(
      "read",
    );
  });

  test("reads what is typed or clicked", () => {
    expect([toggled("3, 7", "1"), toggled("3, 7", "3"), toggled(null, "2")]).toEqual(["3,7,1", "7", "2"]);
    expect([typedPath(' "~/a b.csv" ', "/home/u"), typedPath("~x", "/home/u")]).toEqual(["/home/u/a b.csv", "~x"]);
  });
});

describe("a run", () => {
  function play(...events) {
    const state = { ...NO_RUN };
    for (const event of events) Object.assign(state, advance(state, event));
    return state;
  }
  const started = { kind: "started", job: {} };
  const sampled = { kind: "sampled", sample: { t_s: 0.2 }, verdict: { cause: "one-core" } };
  const finished = {
    kind: "finished",
    report: { job: {}, samples: [sampled.sample], verdict: { cause: "all-cores" } },
  };

  test("starts afresh, and keeps the earlier reports", () => {
    expect(play(started, sampled, finished, started)).toMatchObject({
      live: true,
      samples: [],
      report: null,
      reports: [finished.report],
    });
  });

  test("that fails has no verdict, and one that is refused leaves the last in view", () => {
    expect(play(started, sampled, { kind: "failed" })).toMatchObject({ live: false, verdict: null });
    expect(play(started, sampled, finished, { kind: "failed" }).verdict.cause).toBe("all-cores");
  });

  test("has a phase for each verdict", () => {
    const samples = ["memory-copy", "memory-copy", "bandwidth"].map((cause, at) => ({ cause, t_s: at + 1 }));
    expect(phases(samples)).toEqual([
      { cause: "memory-copy", from: 0, to: 2 },
      { cause: "bandwidth", from: 2, to: 3 },
    ]);
  });

  test("redraws its thread bars for a change, and not for jitter", () => {
    const rows = (shares) => [{ name: "worker 1", shares }];
    expect([
      differ(rows({ reading: 1 }), rows({ reading: 0.98, runnable: 0.02 })),
      differ(rows({ reading: 1 }), rows({ reading: 0.97, runnable: 0.05 })),
    ]).toEqual([false, true]);
  });
});
