// The window's memory over one long run, and over many short ones.
import { setTimeout as sleep } from "node:timers/promises";
import { desktop, openWindow } from "../window/harness.mjs";
import { median, sample, tableHead, tableRow } from "./measure.mjs";

const STEPS = 200;

/** Takes `step` so many times, and gives the median memory of each tenth of them. */
async function tenths(flags, step) {
  const screen = await desktop();
  const window = await openWindow(screen, [sample("csv", "words", "100MiB", 2), "--start", ...flags.split(" ")]);
  const readings = [];
  for (let steps = 0; steps < STEPS; steps++) {
    await step(window);
    readings.push(window.memory() / 2 ** 20);
  }
  await window.close();
  screen.close();
  return Array.from({ length: 10 }, (_, at) => median(readings.slice((at * STEPS) / 10, ((at + 1) * STEPS) / 10)));
}

const CASES = {
  "A live run of 30 minutes": () =>
    tenths("--transform reverse --sim-disk 200MB/s --duration 1h", async (window) => {
      await sleep((30 * 60_000) / STEPS);
      if ((await window.fact("run")).trim() !== "Stop") throw new Error("The run has ended.");
    }),
  "200 runs in a row": () =>
    tenths("--transform tally --column 3 --sim-disk 200MB/s --duration 1s", async (window) => {
      await window.finished();
      await window.start();
      await window.page.waitUntil(async () => (await window.text(".results .actions")) === null);
      await window.finished();
    }),
};

export default async function endurance({ only }) {
  tableHead("Case", "MiB in each tenth", "Last over second");
  for (const [name, measure] of Object.entries(CASES).filter(([name]) => only.test(name))) {
    const all = await measure();
    tableRow(name, all.map(Math.round).join(", "), (all[9] / all[1]).toFixed(2));
  }
}
