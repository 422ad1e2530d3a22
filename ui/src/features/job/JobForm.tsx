import type { Format } from "../../backend/types";
import { Segments } from "../../controls/Segments";
import { Select } from "../../controls/Select";
import { Slider } from "../../controls/Slider";
import { Tick } from "../../controls/Tick";
import { explained, labelOf } from "../../logic/describe";
import { findUse, WINDOW_SECONDS } from "../../logic/job";
import { powersOfTwo } from "../../logic/scales";
import { binary, seconds } from "../../logic/units";
import { catalog, machine } from "../../state/facts";
import { change, useSetup } from "../../state/setup";
import { useStage } from "../../state/stage";
import { Advanced } from "./Advanced";
import { RepeatFields } from "./RepeatFields";
import { Setting } from "./Setting";
import { TransformFields } from "./TransformFields";

export function JobForm() {
  const job = useSetup((state) => state.job);
  const inspection = useSetup((state) => state.inspection);
  const format: Format = job.format ?? inspection?.input.format ?? "lines";
  const use = findUse(job, format, catalog);
  const suited = catalog.transforms.filter(
    ({ value }) => value === job.transform || findUse({ ...job, transform: value }, format, catalog),
  );
  const detected = inspection && job.format === null ? `${labelOf(catalog.formats, format)} (detected)` : "Detect";
  const latest = useStage((state) => state.stints.at(-1)?.knobs.chunk_bytes);
  const chosen = typeof latest === "number" ? latest : catalog.default_chunk_bytes;
  const threads = job.threads ?? 1;
  const threadStops = Array.from({ length: Math.max(16, 2 * (machine?.usable_cores ?? 1)) }, (_, at) => at + 1);
  const writesFile = use?.writes_output === true && job.out !== null;
  const durations = [...new Set([3, WINDOW_SECONDS, 60, job.duration_s ?? 3])].filter(
    (each) => each < catalog.forever_s,
  );
  const lengths = [
    ...durations.map((value) => ({ value, label: `For ${seconds(value)}` })),
    { value: null, label: "Whole file once" },
    { value: catalog.forever_s, label: "Until stopped" },
  ];
  return (
    <div className="form">
      <Setting
        label="Format"
        field="format"
        help={explained("How the input is cut into records.", catalog.formats, format)}
      >
        <Select
          label="Format"
          value={job.format}
          options={[{ value: null, label: detected }, ...catalog.formats]}
          onChange={(format) => change({ format })}
        />
      </Setting>
      <Setting
        label="Transform"
        field="transform"
        help={explained("The work done on each record.", catalog.transforms, job.transform)}
      >
        <Select
          label="Transform"
          value={job.transform}
          options={suited}
          onChange={(transform) => change({ transform })}
        />
      </Setting>
      <TransformFields job={job} fields={use?.fields ?? []} inspection={inspection} />
      <hr />
      <Setting
        label="Chunk size"
        field="chunk"
        help="The unit of work that a thread claims and reads. Small chunks cost system calls; large ones fall out of the CPU's cache."
      >
        <Slider
          label="Chunk size"
          stops={powersOfTwo(catalog.max_chunk_bytes)}
          value={job.chunk_bytes === "auto" ? chosen : (job.chunk_bytes ?? catalog.default_chunk_bytes)}
          show={binary}
          onChange={(chunk_bytes) => change({ chunk_bytes })}
        />
        <div className="ticks">
          <Tick
            label="Find it during the run"
            checked={job.chunk_bytes === "auto"}
            onChange={(auto) => change({ chunk_bytes: auto ? "auto" : chosen })}
          />
        </div>
      </Setting>
      <Setting
        label="Threads"
        field="threads"
        help="The workers that read and process chunks. More than there are cores helps only while they wait for storage."
      >
        <Slider
          label="Threads"
          stops={threadStops}
          value={threads}
          show={String}
          onChange={(threads) => change({ threads })}
        >
          <input
            type="text"
            inputMode="numeric"
            aria-label="Thread count"
            value={job.threads ?? ""}
            onChange={({ target }) =>
              /^\d{0,5}$/.test(target.value) && change({ threads: target.value ? Number(target.value) : null })
            }
          />
        </Slider>
      </Setting>
      <Setting
        label="Cache"
        field="cache"
        help={explained("Whether the input starts in the operating system's page cache.", catalog.caches, job.cache)}
      >
        <Segments label="Cache" value={job.cache} choices={catalog.caches} onChange={(cache) => change({ cache })} />
      </Setting>
      <Setting
        label="Length"
        field="duration"
        help="A timed run repeats a small file, or stops early in a large one. A job that writes a file always makes one whole pass."
      >
        <Select
          label="Length"
          value={writesFile ? null : job.duration_s}
          options={lengths}
          disabled={writesFile}
          onChange={(duration_s) => change({ duration_s })}
        />
      </Setting>
      <RepeatFields repeat={job.repeat} warmup={job.warmup} onChange={change} />
      <Advanced job={job} format={format} use={use} />
    </div>
  );
}
