import { closeSync, linkSync, openSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { beforeAll, describe, expect, test } from "vitest";
import { at, call, file, folder, generated, launched, refusal, report, result, underWay } from "./harness.mjs";

const SMALL = "a,b\n1,2\n3,4\n";
let rows;

beforeAll(() => {
  file("small.csv", SMALL);
  rows = readFileSync(at(generated("csv", "large.csv", "32MiB")), "latin1").split("\n").length - 2;
});

describe("the report", () => {
  test("holds the job, the result, the rates and five samples a second", () => {
    const found = report("large.csv --transform parse --threads 2 --duration 1.1s");
    expect(found).toMatchObject({
      schema: 1,
      ending: "finished",
      job: { format: "csv", threads: 2 },
      result: { complete: true, records: rows, malformed: 0 },
    });
    expect(found.summary.passes).toBeGreaterThan(1);
    expect(found.summary.bytes_per_s).toBeCloseTo(found.summary.bytes / found.summary.wall_s, -3);
    expect(found.samples.length).toBeGreaterThanOrEqual(4);
    for (const sample of found.samples) {
      expect(sample.core_busy).toHaveLength(found.machine.cores);
      expect(sample.buffer_bytes).toBeGreaterThan(0);
      for (const { shares } of sample.threads)
        expect(Object.values(shares).reduce((sum, share) => sum + share)).toBeCloseTo(1, 1);
    }
  });

  test("is for its owner alone, and leaves the summary on standard output", () => {
    const { stdout, stderr } = call("run small.csv --transform reverse --json report.json");
    expect(statSync(at("report.json")).mode & 0o777).toBe(0o600);
    expect(stdout).toMatch(
      /Records +2\n.*Output +12 B, 100% of the input.*wall.*user.*system.*per core-second.*too short/s,
    );
    expect(stderr).toBe("");
  });

  test("a partial result is that of the first part of the file", () => {
    const { stdout } = call("run large.csv --sim-disk 20MB/s --duration 300ms --json partial.json");
    const { complete, records, input_bytes } = JSON.parse(readFileSync(at("partial.json"))).result;
    const part = readFileSync(at("large.csv"), "latin1").slice(0, input_bytes);
    expect([complete, records]).toEqual([false, part.split("\n").length - 2]);
    expect(stdout).toMatch(/first [\d.]+% of the file/);
    expect(stdout).toContain("The disk is simulated: 20 MB/s.");
  });

  test("text from the file cannot drive the terminal", () => {
    const { stdout } = call(`run ${file("escape.csv", "k,v\n\x1b[2J,1\n")} --transform tally --column k`);
    expect(stdout).toContain("␛[2J");
  });

  test("the checksum is xxhsum's", () => {
    expect(result(`${file("none.txt", "a\n")} --transform grep --pattern b --checksum`).output_xxh64).toBe(
      "ef46db3751d8e999",
    );
  });

  test("an empty file has no records, whatever the job", () => {
    for (const flags of ["count", "select --columns name", "tally --field a", "index", "top-requests"]) {
      expect(result(`${file("empty", "")} --duration 9s --transform ${flags}`)).toMatchObject({
        complete: true,
        records: 0,
      });
    }
  });
});

describe("reading", () => {
  test("every IO mode gives the same output", () => {
    const digest = (flags) => result(`large.csv --transform select --columns 3,7 --checksum ${flags}`).output_xxh64;
    const others = [
      "--io mmap",
      "--io direct",
      "--io direct --chunk 10001 --threads 5",
      "--read-size 1000",
      "--chunk 1GiB",
      "--chunk 1 --chunk 99KB",
    ];
    expect(others.map(digest)).toEqual(others.map(() => digest("--threads 1")));
  });

  test("cold comes from storage in every pass, and warm does not", () => {
    const cold = report("large.csv --cache cold --duration 500ms").summary;
    expect(cold.storage_bytes).toBeGreaterThan(0.9 * cold.bytes);
    expect(report("large.csv --cache warm").summary.storage_bytes).toBeLessThan(1 << 20);
  });

  test("a giant line is counted in little memory, and located", () => {
    const found = report(generated("nul-run", "giant.log", "200MiB"));
    const text = readFileSync(at("giant.log"));
    const start = text.indexOf(0);
    expect(found.summary.peak_rss_bytes).toBeLessThan(64 << 20);
    const [offset, length] = [start, text.indexOf("\n", start) - start].map((count) => count.toLocaleString("en-US"));
    expect(found.notices.join()).toContain(`At byte ${offset} of giant.log, one record is ${length} bytes long`);
  });
});

describe("mistakes get a message that says what to do", () => {
  test.each([
    [1, "run missing.csv", /missing.csv: there is no such file/],
    [2, "run small.csv --transform grep --pattern (a", /not a regular expression: unclosed group at character 1/],
    [2, "run small.csv --transform grep", /needs a pattern, such as --pattern/],
    [2, "run small.csv --transform select --columns a,c", /no column "c".*2 columns.*a, b/],
    [2, "run small.csv --transform tally --column 0", /no column "0"/],
    [2, "run small.csv --transform index", /is for maf, and the format of small.csv is csv/],
    [2, "run small.csv --threads 0", /from 1 to 1024/],
    [2, "run small.csv --chunk 2GiB", /from 1 byte to 1 GiB/],
    [2, "run small.csv --duration 5", /time with its unit/],
    [2, "run small.csv --encoding klingon", /not a known encoding/],
    [2, "run small.csv --transform reverse --out x.csv --duration 1s", /one whole pass/],
    [2, "run small.csv --transform reverse --out - --json -", /same place/],
    [2, "run - --threads 1024 --chunk 1GiB", /buffers need up to 2 TiB.*smaller chunk or fewer threads/],
    [1, "run small.csv --json nowhere/report.json", /Cannot write nowhere/],
  ])("%i: %s", (status, line, message) =>
    expect(refusal(status, line, line.startsWith("run - ") ? { input: "a\n" } : {})).toMatch(message),
  );
});

describe("output", () => {
  test("replaces a file only when forced", () => {
    expect(refusal(2, `run small.csv --transform reverse --out ${file("taken.csv", "mine")}`)).toContain("--force");
    expect(readFileSync(at("taken.csv"), "utf8")).toBe("mine");
    call("run small.csv --transform reverse --out taken.csv --force");
    expect(readFileSync(at("taken.csv"), "utf8")).toBe("b,a\n2,1\n4,3\n");
  });

  test("never goes over an input, under any name", () => {
    linkSync(at("small.csv"), at("hard.csv"));
    symlinkSync("small.csv", at("soft.csv"));
    for (const target of ["--out small.csv", "--out hard.csv", "--out soft.csv", "--json ./soft.csv"]) {
      expect(refusal(2, `run small.csv --transform reverse --force ${target}`)).toContain("over the input");
    }
    const appended = openSync(at("small.csv"), "a+");
    expect(refusal(2, "run small.csv --transform reverse --out -", { stdio: ["ignore", appended, "pipe"] })).toContain(
      "over the input",
    );
    expect(
      refusal(2, "run - --transform reverse --force --out small.csv", { stdio: [appended, "pipe", "pipe"] }),
    ).toContain("over the input");
    closeSync(appended);
    expect(readFileSync(at("small.csv"), "utf8")).toBe(SMALL);
    expect(refusal(2, `run shards --json ${file("shards/1.csv", SMALL)}`)).toContain("over the input");
  });

  test("Ctrl-C leaves a report and no part of a file", async () => {
    const { child, ended } = launched("run large.csv --transform reverse --sim-disk 1MB/s --out stopped.csv --json -");
    await underWay(child);
    await sleep(100);
    child.kill("SIGINT");
    const { status, stdout } = await ended;
    expect(status).toBe(130);
    expect(JSON.parse(stdout)).toMatchObject({ ending: "stopped", result: { complete: false } });
    expect(readdirSync(folder).filter((name) => /stopped|\.part/.test(name))).toEqual([]);
  });
});

test("the same seed gives the same sample, in whichever table format", () => {
  const first = (kind, seed) =>
    result(`${generated(kind, "seeded", "100KB", [`--seed ${seed}`])} --transform convert --to csv`).output_preview;
  expect(first("bsv", 7)).toEqual(first("csv", 7));
  expect(first("psv", 7)).toEqual(first("csv", 7));
  expect(first("csv", 8)).not.toEqual(first("csv", 7));
});

test("a tally's summary lists as many keys as are asked for", () => {
  const keys = file("keys.csv", Array.from({ length: 200_001 }, (_, at) => `${at}\n`).join(""));
  expect(call(`run ${keys} --transform tally --column 1 --top 200000`).stdout.match(/^ {2}1 +\d+$/gm)).toHaveLength(
    200_000,
  );
});
