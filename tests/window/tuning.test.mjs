import { availableParallelism } from "node:os";
import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { desktop, openWindow, patiently } from "./harness.mjs";

let screen;
let window;
let table;

const open = async (flags) => {
  window = await openWindow(screen, [table, ...flags.split(" ")]);
  await patiently(() => window.fact("description")).toContain("CSV");
};
const rate = async () => Number(await window.page.$('[data-test="rate"]').getAttribute("data-value"));

beforeAll(async () => {
  screen = await desktop();
  table = screen.generated("csv", "64MiB");
});
afterEach(() => window?.close());
afterAll(() => screen.close());

test.skipIf(availableParallelism() < 2)(
  "more threads in the middle of a run raise the rate and move the verdict",
  async () => {
    await open("--start --threads 1 --sim-cpu 100MB/s --duration 1m");
    await patiently(window.verdict).toMatchObject({ cause: "one-core" });
    await patiently(rate).toBeGreaterThan(80e6);
    await window.slide("Threads", "ArrowRight", `${availableParallelism()}`);
    await patiently(window.verdict).toMatchObject({ cause: "all-cores" });
    await patiently(rate).toBeGreaterThan(150e6);
    expect(await window.text(".marks")).toContain(`${availableParallelism()} threads`);
    await patiently(() => window.text(".stints")).toMatch(/threads.*all cores.*MB\/s.*1 thread.*MB\/s/);
    await window.click("Stop");
    await window.finished();
    expect(await window.fact("Malformed")).toBe("0");
  },
);

test("explain draws the ceilings, and Try it shows the prediction beside the rate", async () => {
  await open("--threads 1 --pipeline lockstep --sim-disk 40MB/s --sim-cpu 60MB/s");
  await window.click("Explain the limit");
  await window.finished();
  expect(await window.verdict()).toMatchObject({ cause: "no-overlap" });
  expect(await window.text(".ladder")).toMatch(
    /Storage, cold \(simulated\).*This run.*of what the simulated disk allows/,
  );
  await window.click("Try it");
  await patiently(() => window.fact("expectation")).toMatch(/^predicted [\d.]+ MB\/s, was 2[\d.]+ MB\/s$/);
  await patiently(window.verdict).toMatchObject({ cause: "bandwidth" });
});

test("a sweep that is stopped keeps its cells, a click loads one, and one button tunes", async () => {
  await open("--sim-disk 500MB/s --sim-latency 2ms");
  await window.labelled("Tune screen").click();
  await window.page.$('[data-test="sweep"]').click();
  await patiently(() => window.page.$$(".heat td button").length).toBeGreaterThan(3);
  await window.click("Stop");
  await patiently(() => window.text(".recommendation")).toContain("Stopped early");
  await window.page.$(".heat td button").click();
  expect(await window.labelled("Chunk size").getAttribute("aria-valuetext")).toBe("16 KiB");
  expect(await window.labelled("Thread count").getValue()).toBe("1");

  await window.click("Find the best in 10 s");
  await patiently(() => window.text(".recommendation")).toMatch(
    /times the starting settings.*The limit was disk latency/,
  );
  expect(await window.page.$$(".curves .recharts-line-curve").length).toBeGreaterThan(0);
});
