// What watching costs: the CPU time of everything but the job, while a run is live in the real window.
import { spawn } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { built } from "../../scripts/shell.mjs";
import { desktop } from "../window/harness.mjs";
import { sample, tableHead, tableRow } from "./measure.mjs";

const SETTLE_S = 3;
const MEASURE_S = 15;

const proc = (path) => readFileSync(`/proc/${path}`, "utf8");

/** Seconds on a core so far, for the parts of the app that are not the job's own threads. */
function cpuByPart(pid, parts = { shell: 0, "web view": 0, sampler: 0 }) {
  const name = proc(`${pid}/comm`).trim();
  const part = { "chokepoint-app": "shell", chokepoint: "sampler" }[name] ?? "web view";
  for (const thread of readdirSync(`/proc/${pid}/task`).map((id) => `${pid}/task/${id}`)) {
    if (!/^(worker|reader)/.test(proc(`${thread}/comm`)))
      parts[part] += Number.parseInt(proc(`${thread}/schedstat`), 10) / 1e9;
    for (const child of proc(`${thread}/children`).split(" ").filter(Boolean)) cpuByPart(child, parts);
  }
  return parts;
}

export default async function window() {
  const file = sample("csv", "words", "1GiB");
  tableHead("Job", "Web view", "Shell", "Sampler", "Share of one core");
  for (const flags of ["--transform reverse", "--sim-disk 200MB/s", "--threads 16 --transform tally --column 1"]) {
    const screen = await desktop();
    const args = [file, "--start", "--duration", `${SETTLE_S + MEASURE_S + 2}s`, ...flags.split(" ")];
    const app = spawn(built("chokepoint-app"), args, { env: screen.env, stdio: "ignore" });
    await sleep(SETTLE_S * 1000);
    const before = cpuByPart(app.pid);
    await sleep(MEASURE_S * 1000);
    const after = cpuByPart(app.pid);
    app.kill();
    await sleep(500);
    screen.close();
    const shares = ["web view", "shell", "sampler"].map((part) => (after[part] - before[part]) / MEASURE_S);
    tableRow(
      `\`${flags}\``,
      ...[...shares, shares.reduce((sum, share) => sum + share)].map((share) => `${(100 * share).toFixed(1)}%`),
    );
  }
}
