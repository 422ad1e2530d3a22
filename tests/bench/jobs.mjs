// Every transform that suits a format, with the peers that can do the same.
import { cut, duckdb, polars, ripgrep, wc } from "./peers.mjs";

export const checksum = (result) => result.output_xxh64;
export const values = (result) => result.tallies.values;
export const records = (result) => result.records;

/** `answer` picks from a result what a peer must agree with. */
const job = (line, answer, ...peers) => ({ name: line.split(" ")[0], flags: line.split(" "), answer, peers });
const grep = (name, pattern) => ({ ...job(`grep --pattern ${pattern}`, checksum, ripgrep(pattern)), name });

export function jobsFor(format, column = 3) {
  const table = [
    job("count", records, polars("count")),
    job(`select --columns ${column}`, checksum, polars("select", { columns: [column] }), cut(column)),
    job("reverse", checksum, polars("reverse")),
    job(
      "count-prefix --column 1 --prefix f",
      (result) => result.matches,
      polars("count_prefix", { column: 1, prefix: "f" }),
    ),
    job(`tally --column ${column}`, values, polars("tally_csv", { column }), duckdb("tally_csv", { column })),
    ...["csv", "bsv", "psv"].map((to) => ({ ...job(`convert --to ${to}`), name: `to ${to}` })),
  ];
  const own = {
    csv: table,
    lines: [
      job("count", records, wc),
      grep("rare grep", "flouch"),
      grep("common grep", "f"),
      grep("class grep", "[a-m]{3}[n-z]{5}"),
    ],
    jsonl: [
      job("count"),
      job("tally --field city", values, ...[polars, duckdb].map((peer) => peer("tally_jsonl", { field: "city" }))),
    ],
    log: [job("count"), job("top-requests", (result) => result.tallies, duckdb("top_requests", { shape: "common" }))],
    maf: [job("count"), job("index")],
  };
  return [job("read"), job("parse"), ...(own[format] ?? table.map((each) => ({ ...each, peers: [] })))];
}

/** The IO modes and pipelines but for the default, and the formats that each does not suit. */
export const DESIGNS = [
  ["--io mmap"],
  ["--io direct"],
  ["--pipeline single-reader"],
  ["--pipeline lockstep"],
  ["--pipeline fixed-split", "bsv", "psv"],
  ["--pipeline line-reader", "bsv", "psv", "csv", "maf"],
].map(([line, ...unsuited]) => ({ flags: line.split(" "), suits: (format) => !unsuited.includes(format) }));
