// With 1 GiB of memory, input that needs more is refused with the reason, and all else is still answered.
import { spawnSync } from "node:child_process";
import { truncateSync } from "node:fs";
import { beforeAll, describe, expect, test } from "vitest";
import { at, cli, file, folder, generated } from "./harness.mjs";

const GIB = 2 ** 30;

/** A file of this size that starts so, and goes on in NUL bytes which take no room on the disk. */
function sparse(name, start, size) {
  truncateSync(at(file(name, start)), size);
  return name;
}

beforeAll(() => generated("csv", "table.csv", "16MiB"));

describe.each([
  ["-v", "address space"],
  ["-d", "data"],
])("under ulimit %s, on %s", (limit) => {
  const capped = (script) =>
    spawnSync("sh", ["-c", `ulimit ${limit} ${GIB / 1024}; ${script}`, cli], {
      cwd: folder,
      encoding: "utf8",
      timeout: 50_000,
    });

  function answer(flags) {
    const { status, stdout, stderr } = capped(`"$0" run ${flags} --json -`);
    expect(status, stderr).toBe(0);
    return JSON.parse(stdout).result;
  }

  function expectRefusal(script, reason) {
    const { status, stderr } = capped(script);
    expect(stderr).toMatch(reason);
    expect([1, 2]).toContain(status);
  }

  test("1,024 threads with 1 GiB chunks are refused", () => {
    const flags = `${sparse("huge.txt", "a\n", 4 * GIB)} --threads 1024 --chunk 1GiB`;
    expectRefusal(`"$0" run ${flags}`, /^error: .*Use a smaller chunk or fewer threads/);
  });

  test("large chunks of tiny lines, each to be a string of its own, are refused", () => {
    const flags = `${file("tiny.txt", "a\n".repeat(30e6))} --pipeline line-reader --threads 2 --chunk 64MiB`;
    expectRefusal(`"$0" run ${flags}`, /^error: .*Use a smaller chunk or fewer threads/);
  });

  test("many threads with small chunks give the answer", () => {
    const { records } = answer("table.csv --transform reverse");
    expect(answer("table.csv --transform reverse --threads 256 --chunk 64KiB").records).toBe(records);
  });

  test("a record past the limit is located, and can still be counted", () => {
    const name = sparse("long.txt", "one\ntwo\n", 2 * GIB);
    expectRefusal(`"$0" run ${name} --format lines --transform grep --pattern x`, /^error: At byte 8 of long.txt/);
    expect(answer(`${name} --format lines`).records).toBe(3);
  });

  test("a quote that never closes is located", () => {
    const name = sparse("open.csv", `${"a,b\n".repeat(1000)}1,"`, 2 * GIB);
    expectRefusal(`"$0" run ${name} --format csv --transform reverse`, /^error: At byte 4,000 of open.csv.*quote/);
  });

  test("JSON nested a million deep is checked", () => {
    const [open, close] = ["[".repeat(1e6), "]".repeat(1e6)];
    const name = file("deep.jsonl", `{"a":1}\n{"a":${open}${close}}\n{"a":${open}}\n`);
    expect(answer(`${name} --transform parse`)).toMatchObject({ records: 3, malformed: 1 });
    expect(capped(`"$0" inspect ${name}`).status).toBe(0);
  });

  test.each(["private", "shared", "sharded"])("a %s tally of more keys than fit is refused", (tally) => {
    const job = `run - --format csv --transform tally --column 1 --tally ${tally}`;
    expectRefusal(`seq 100000000 | "$0" ${job}`, /^error: The tally has more distinct keys than fit/);
  });

  test("a BSV length that lies is located", () => {
    for (const length of [0x7fffffff, 0xffffffff, 4 << 20]) {
      const name = file("lie.bsv", Buffer.concat([Buffer.from(Uint32Array.of(length).buffer), Buffer.alloc(100, 1)]));
      expectRefusal(`"$0" run ${name} --format bsv --transform reverse`, /^error: At byte 0 of lie.bsv/);
    }
  });

  test("a huge report is refused", () => {
    expectRefusal(`"$0" export ${sparse("huge.json", '{"schema":1,', 4 * GIB)} --to md`, /^error: .*32 MiB/);
  });
});
