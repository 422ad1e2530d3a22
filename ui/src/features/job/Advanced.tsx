import { ChevronRight } from "lucide-react";
import type { Format, Job, Use } from "../../backend/types";
import { Segments } from "../../controls/Segments";
import { Select } from "../../controls/Select";
import { Slider } from "../../controls/Slider";
import { TextInput } from "../../controls/TextInput";
import { Tick } from "../../controls/Tick";
import { explained, simulations } from "../../logic/describe";
import { powersOfTwo } from "../../logic/scales";
import { binary, seconds } from "../../logic/units";
import { catalog } from "../../state/facts";
import { change } from "../../state/setup";
import { Setting } from "./Setting";
import { SpeedDials } from "./SpeedDials";

const LATENCIES = [null, ...[0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50].map((ms) => ms / 1000)];
const DELIMITERS = [
  [null, "Detect"],
  [",", "Comma"],
  [";", "Semicolon"],
  ["tab", "Tab"],
  ["|", "Bar"],
  [" ", "Space"],
] as const;

const or = (otherwise: string, show: (value: number) => string) => (value: number | null) =>
  value === null ? otherwise : show(value);

export function Advanced({ job, format, use }: { job: Job; format: Format; use: Use | undefined }) {
  return (
    <details className="advanced">
      <summary>
        <ChevronRight size={14} aria-hidden /> Advanced
        {simulations(job).length > 0 && <span className="tag">simulation on</span>}
      </summary>
      <h3>Simulation</h3>
      <SpeedDials job={job} onChange={change} />
      <Setting
        label="Latency"
        field="sim_latency"
        help="Simulates a disk on which each request waits this long. The waits of several requests overlap."
      >
        <Slider
          label="Simulated latency"
          stops={LATENCIES}
          value={job.sim_latency_s}
          show={or("real", seconds)}
          onChange={(sim_latency_s) => change({ sim_latency_s })}
        />
      </Setting>

      <h3>Design</h3>
      <Setting
        label="Pipeline"
        field="pipeline"
        help={explained("How reading and processing are shared among threads.", catalog.pipelines, job.pipeline)}
      >
        <Select
          label="Pipeline"
          value={job.pipeline}
          options={catalog.pipelines}
          onChange={(pipeline) => change({ pipeline })}
        />
      </Setting>
      <Setting label="IO mode" field="io" help={explained("How the bytes get into memory.", catalog.io_modes, job.io)}>
        <Segments label="IO mode" value={job.io} choices={catalog.io_modes} onChange={(io) => change({ io })} />
      </Setting>
      <Setting
        label="Read size"
        field="read_size"
        help="The most that one read call asks for. Programs with a small buffer, or none, read like this."
      >
        <Slider
          label="Read size"
          stops={[...powersOfTwo(2 ** 23), null]}
          value={job.read_size_bytes}
          show={or("a chunk", binary)}
          onChange={(read_size_bytes) => change({ read_size_bytes })}
        />
      </Setting>
      {use?.tallies && (
        <Setting label="Tally" help={explained("How workers share the table of counts.", catalog.sharings, job.tally)}>
          <Segments
            label="Tally"
            value={job.tally}
            choices={catalog.sharings}
            onChange={(tally) => change({ tally })}
          />
        </Setting>
      )}

      {use?.writes_output && (
        <>
          <h3>Output</h3>
          <Setting
            label="Write to"
            field="out"
            help="A file for the output, which appears whole or not at all. Without one, the output is produced and discarded."
          >
            <TextInput label="Output path" value={job.out} placeholder="discard" onChange={(out) => change({ out })} />
            <div className="ticks">
              <Tick label="Replace" checked={job.force} onChange={(force) => change({ force })} />
              <Tick label="Checksum" checked={job.checksum} onChange={(checksum) => change({ checksum })} />
            </div>
          </Setting>
        </>
      )}

      <h3>Overriding detection</h3>
      <Setting label="Delimiter" field="delimiter" help="The character between a CSV's cells.">
        <Select<string | null>
          label="Delimiter"
          value={job.delimiter}
          disabled={format !== "csv"}
          options={DELIMITERS.map(([value, label]) => ({ value, label }))}
          onChange={(delimiter) => change({ delimiter })}
        />
        {catalog.tables.includes(format) && (
          <div className="ticks">
            <Tick
              label="The first row is not a header"
              checked={job.no_header}
              onChange={(no_header) => change({ no_header })}
            />
          </div>
        )}
      </Setting>
      <Setting label="Skip lines" field="skip" help="Lines to pass over at the top of each file.">
        <TextInput
          label="Skip lines"
          value={job.skip?.toString() ?? null}
          placeholder="0"
          onChange={(text) => /^\d{0,9}$/.test(text ?? "") && change({ skip: text === null ? null : Number(text) })}
        />
      </Setting>
      <Setting
        label="Encoding"
        field="encoding"
        help="Decodes the input to UTF-8 from this encoding. UTF-16 with a byte-order mark is detected."
      >
        <TextInput
          label="Encoding"
          value={job.encoding}
          placeholder="as it is; or latin1, shift_jis…"
          onChange={(encoding) => change({ encoding })}
        />
      </Setting>
    </details>
  );
}
