// Holds `tune` and `--chunk auto` against exhaustive sweeps, with both sides then measured afresh and interleaved.
import { interleaved, median, tableHead, tableRow } from "./measure.mjs";
import { cores, inputs, lasting, measure } from "./plants.mjs";

const CASES = {
  "warm and light": "--transform count --cache warm",
  "warm and heavy": "--transform reverse --cache warm",
  cold: "--transform parse --cache cold",
  direct: "--transform parse --io direct",
  "simulated latency": "--transform parse --sim-disk 800MB/s --sim-latency 5ms",
  "simulated slow disk": "--transform count --sim-disk 100MB/s --threads 16",
};
const THREADS = [...new Set([1, 2, 4, 8, 16, 32, 64, cores])];
const CHUNKS = "16KiB,64KiB,256KiB,1MiB,4MiB,16MiB";
const percent = (share) => `${(100 * share).toFixed(0)}%`;

function rateAfter(seconds, { samples, summary }) {
  const early = samples.filter((sample) => sample.t_s <= seconds + 0.1);
  const done = early.reduce(
    (bytes, { t_s, bytes_per_s }, at) => bytes + bytes_per_s * (t_s - (early[at - 1]?.t_s ?? 0)),
    0,
  );
  return (summary.bytes - done) / (summary.wall_s - (early.at(-1)?.t_s ?? 0));
}

export default async function tuning({ only, rounds }) {
  const { table } = inputs();
  tableHead("Case", "Sweep's best", "`tune`", "Share", "Best fixed chunk", "`auto` after 2 s", "Share", "Noise");
  for (const [name, flags] of Object.entries(CASES).filter(([name]) => only.test(name))) {
    const plant = { files: table, flags };
    const swept = measure("sweep", plant, lasting(0.15, `--threads ${THREADS} --chunk ${CHUNKS} --repeat 2`));
    const tuned = measure("tune", plant);
    const own = swept.cells.filter((cell) => cell.threads === tuned.job.threads);
    const fixed = own.reduce((best, cell) => (cell.bytes_per_s > best.bytes_per_s ? cell : best)).chunk_bytes;
    const rate = (more) => () => measure("run", plant, lasting(1.2, more)).summary.bytes_per_s;
    const steadily = () => rateAfter(0.6, measure("run", plant, lasting(1.6, `--chunk ${fixed}`)));
    const chosen = [];
    const auto = () => {
      const report = measure("run", plant, lasting(3, "--chunk auto"));
      chosen.push(report.stints.at(-1)?.knobs.chunk_bytes ?? 2 ** 18);
      return rateAfter(2, report);
    };
    const best = rate(swept.best.flags.join(" "));
    const [one, again, found, steady, automatic] = await interleaved(
      [best, best, rate(tuned.best.flags.join(" ")), steadily, auto],
      rounds,
    );
    const settings = ({ cells, best }) => `${cells[best.cell].threads} × ${cells[best.cell].chunk_bytes / 1024} KiB`;
    const noise = percent((2 * Math.abs(one - again)) / (one + again));
    tableRow(
      name,
      settings(swept),
      settings(tuned),
      percent((2 * found) / (one + again)),
      `${fixed / 1024} KiB`,
      `${median(chosen) / 1024} KiB`,
      percent(automatic / steady),
      noise,
    );
  }
}
