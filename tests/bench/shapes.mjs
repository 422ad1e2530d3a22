// Inputs of awkward shapes, which the generator does not make.
import {
  appendFileSync,
  existsSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { cli, dataFolder, sample, timed } from "./measure.mjs";

export const SIZES = { "1KB": 1000, "100MiB": 100 * 2 ** 20, "10GiB": 10 * 2 ** 30 };
/** A larger input is this much, over and over. */
const DISTINCT = SIZES["100MiB"];
const SHARDS = 10_000;

let [words, taken] = [undefined, 0];
function word() {
  words ??= readFileSync(sample("csv", "words", "10MiB"), "latin1")
    .split(/[,\n]/)
    .filter(Boolean);
  return words[taken++ % words.length];
}

const times = (count, make) => Array.from({ length: count }, (_, at) => make(at));
const key = (row) => (Math.imul(row + 1, 0x9e3779b1) >>> 0).toString(36);
const table = (width, cell, column = Math.min(3, width)) => ({
  header: `${times(width, (at) => `c${at + 1}`)}\n`,
  record: (row) => `${times(width, (at) => cell(row, at))}\n`,
  column,
});
const request = (client, url) => `${client} - - [03/Mar/2024:10:00:00 +0000] "GET /${url} HTTP/1.1" 200 512\n`;
const sequence = (species, row) => `s ${species}.chr1 ${row} 1 + 248956422 A\n`;

const TABLES = {
  "one column": table(1, word),
  "one-byte rows": table(1, () => word()[0]),
  "2,000 columns": table(2000, word),
  "distinct keys": table(3, (row, at) => (at === 2 ? key(row) : word())),
};

/** For each format and shape, its header and its record of each number. `column` is the one that jobs look at. */
export const SHAPES = {
  csv: {
    ...TABLES,
    "all quoted": table(8, () => `"${word()}"`),
    "stray quotes": table(8, (row, at) => (at === row % 8 ? `5" ${word()}` : word())),
    shards: { ...table(8, word), isSharded: true },
  },
  bsv: TABLES,
  psv: TABLES,
  lines: {
    "one-byte lines": { record: () => `${word()[0]}\n` },
    shards: { record: () => `${times(10, word).join(" ")}\n`, isSharded: true },
  },
  jsonl: {
    "one-byte lines": { record: (row) => `${row % 10}\n` },
    "2,000 fields": { record: () => `{${times(1999, (at) => `"c${at}":"${word()}"`)},"city":"${word()}"}\n` },
    "distinct keys": { record: (row) => `{"city":"${key(row)}"}\n` },
    shards: { record: (row) => `{"id":${row},"city":"${word()}","note":"${times(8, word)}"}\n`, isSharded: true },
  },
  log: {
    "distinct keys": { record: (row) => request(`${key(row)}.example.net`, `${word()}/${key(row)}`) },
    shards: { record: (row) => request(`198.18.0.${row % 256}`, word()), isSharded: true },
  },
  maf: {
    "one-base blocks": { header: "##maf\n", record: (row) => `a\n${sequence("hg", row)}\n` },
    "distinct keys": { header: "##maf\n", record: (row) => `a\n${sequence("hg", row)}${sequence(key(row), row)}\n` },
  },
};

/** Whole records, as pieces of at least `size` bytes each. */
function pieces({ record }, size, count = 1) {
  let row = 0;
  taken = 0;
  return times(count, () => {
    const parts = [];
    for (let text = "", length = 0; length < size; text = "") {
      while (text.length < 1 << 16 && length + text.length < size) text += record(row++);
      parts.push(Buffer.from(text, "latin1"));
      length += text.length;
    }
    return Buffer.concat(parts);
  });
}

function write(path, shape, size) {
  const count = shape.isSharded ? Math.min(SHARDS, Math.ceil(size / 100)) : 1;
  if (shape.isSharded) mkdirSync(path);
  pieces(shape, Math.min(size, DISTINCT) / count, count).forEach((piece, number) => {
    const file = shape.isSharded ? join(path, `part-${`${number}`.padStart(5, "0")}`) : path;
    writeFileSync(file, shape.header ?? "");
    for (let written = 0; written < size; written += DISTINCT) appendFileSync(file, piece);
  });
}

/** The path of a file of this shape, or of a folder of shards, made now if it is not there. */
export function shaped(format, name, size) {
  const path = join(dataFolder, `${name.replace(/\W+/g, "-")}-${size}.${format}`);
  if (existsSync(path)) return path;
  const draft = `${path}.part`;
  rmSync(draft, { recursive: true, force: true });
  if (["bsv", "psv"].includes(format)) {
    // The rows of the CSV of this size, which take more room here; or as many copies as make up a larger size.
    const isLarge = SIZES[size] > DISTINCT;
    const from = isLarge ? shaped(format, name, "100MiB") : shaped("csv", name, size);
    const copies = times(isLarge ? Math.ceil(SIZES[size] / statSync(from).size) : 1, () => from);
    timed(cli, ["run", ...copies, "--transform", "convert", "--to", format, "--out", draft]);
  } else write(draft, SHAPES[format][name], SIZES[size]);
  renameSync(draft, path);
  timed("sync", ["-f", path]);
  return path;
}
