// Holds the first advice of `explain` against what then happens, and against the best single change found by trying them all.
import { interleaved, median, quantile, tableHead, tableRow } from "./measure.mjs";
import { chance, cores, inputs, lasting, measure } from "./plants.mjs";

function* cases({ whole, pick }, { table, text, log, skewed }) {
  for (let round = 0; round < 2; round++) {
    yield [table, `--transform ${pick("reverse", "select --columns 2,5")} --threads 1`];
    yield [table, `--sim-cpu ${whole(30, 500)}MB/s --threads 1`];
    yield [pick(text, log), "--transform parse --pipeline line-reader"];
    yield [table, `--transform reverse --read-size ${whole(16, 512)}`];
    yield [table, `--transform tally --column ${whole(1, 8)} --tally ${pick("shared", "sharded")}`];
    const disk = whole(100, 400);
    yield [
      table,
      `--pipeline lockstep --sim-disk ${disk}MB/s --sim-cpu ${whole((0.7 * disk) / cores, (1.4 * disk) / cores)}MB/s`,
    ];
    yield [table, `--threads 1 --sim-disk ${disk}MB/s --sim-cpu ${whole(disk / 2, 2 * disk)}MB/s`];
    yield [table, `--sim-disk ${whole(300, 1500)}MB/s --sim-latency ${whole(1, 10)}ms --chunk ${pick(16, 64, 256)}KiB`];
    yield [table, `--io direct --chunk ${pick(4, 16)}KiB --threads 1 --sim-cpu ${whole(200, 500)}MB/s`];
    yield round === 0
      ? [skewed, "--transform parse --pipeline fixed-split"]
      : [table, `--transform reverse --chunk ${whole(64, 512)}`];
    yield [table, round === 0 ? `--sim-disk ${whole(50, 500)}MB/s` : `--sim-cpu ${whole(50, 500)}MB/s`];
  }
}

/** Each setting's other values, for those that the case has touched or that always matter. */
const singleChanges = (flags) =>
  [
    ...[cores, 2 * cores, 8 * cores, 32 * cores].map((threads) => `--threads ${threads}`),
    ...["256KiB", "2MiB", "16MiB"].map((chunk) => `--chunk ${chunk}`),
    "--io mmap",
    ...[
      "--pipeline parallel",
      "--pipeline single-reader",
      "--tally private",
      "--read-size 256KiB",
      "--io read --cache cold",
    ].filter((change) => flags.includes(change.split(" ")[0])),
  ].filter((change) => change !== "--io mmap" || !flags.includes("--io direct"));

export default async function advice({ seed = 1 }) {
  const rows = [];
  tableHead("Job", "First advice", "Predicted, MB/s", "Measured", "Gain", "Best single change", "Seconds");
  for (const [files, flags] of cases(chance(seed), inputs())) {
    const rate = (seconds, more) => () => measure("run", { files, flags }, lasting(seconds, more)).summary.bytes_per_s;
    const explained = measure("explain", { files, flags });
    const [first] = explained.verdict.advice;
    const tried = singleChanges(flags).map((change) => ({ change, rate: rate(0.3, change)() }));
    const { change } = tried.reduce((best, each) => (each.rate > best.rate ? each : best));
    const [before, after, single] = await interleaved(
      [rate(0.7), rate(0.7, first.flags.join(" ")), rate(0.7, change)],
      3,
    );
    const changed = first.flags.length > 0;
    const row = {
      error: Math.abs(first.predicted_bytes_per_s / after - 1),
      // A gain of under a tenth is not told from noise, by `explain` or here.
      wins: single < 1.1 * before || (changed && after - before >= 0.8 * (single - before)),
      slower: changed && after < 0.95 * before,
      seconds: explained.seconds,
    };
    rows.push(row);
    const [predicted, measured] = [first.predicted_bytes_per_s, after].map((rate) => (rate / 1e6).toFixed(0));
    const best = `${(single / before).toFixed(2)} by \`${change}\`${row.wins ? "" : " (missed)"}`;
    tableRow(
      `\`${flags}\``,
      changed ? `\`${first.flags.join(" ")}\`` : "at the limit",
      predicted,
      measured,
      (after / before).toFixed(2),
      best,
      row.seconds.toFixed(1),
    );
  }
  const errors = rows.map((row) => 100 * row.error);
  const count = (name) => `${rows.filter((row) => row[name]).length} of ${rows.length}`;
  console.log(
    `\nError of the prediction: median ${median(errors).toFixed(1)}%, ninth decile ${quantile(errors, 0.9).toFixed(1)}%.`,
  );
  console.log(`At least 80% of the best single gain: ${count("wins")}. Slower: ${count("slower")}.`);
  console.log(`Longest explain: ${Math.max(...rows.map((row) => row.seconds)).toFixed(1)} s.`);
}
