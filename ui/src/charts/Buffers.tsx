import type { Sample } from "../backend/types";
import { valueScale } from "../logic/scales";
import { binary, binaryUnit, figure, percent } from "../logic/units";
import type { Trace } from "./Frame";
import { Panel } from "./Panel";
import { TimeChart, type Timeline } from "./TimeChart";

const HELP =
  "The memory held by the job's buffers and by its whole process, and how full the queue of chunks that have been " +
  "read but not finished is. An empty queue means that reading is the slower side; a full one, processing or output.";

const details = (sample: Sample): [string, string][] => [
  ["buffers", binary(sample.buffer_bytes)],
  ["process", sample.rss_bytes === null ? "unavailable" : binary(sample.rss_bytes)],
  ["queue", sample.queue_fill === null ? "unavailable" : `${percent(sample.queue_fill)} full`],
];

export function Buffers(timeline: Timeline) {
  const peak = timeline.samples.reduce((peak, sample) => Math.max(peak, sample.buffer_bytes, sample.rss_bytes ?? 0), 0);
  const { unit, ...scale } = valueScale(peak, binaryUnit);
  const traces: Trace[] = [
    { label: "buffers", colour: "faint", mark: "area", value: (sample) => sample.buffer_bytes / unit.size },
    { label: "process", colour: "ink", mark: "line", value: ({ rss_bytes }) => rss_bytes && rss_bytes / unit.size },
    {
      label: "queue, %",
      colour: "wait",
      mark: "dashed",
      value: ({ queue_fill }) => queue_fill && queue_fill * scale.top,
    },
  ];
  return (
    <Panel title="Buffers" unit={unit.name} help={HELP} keys={traces}>
      <TimeChart
        {...timeline}
        axis={{ ...scale, unit: unit.name, label: figure }}
        shares
        traces={traces}
        details={details}
      />
    </Panel>
  );
}
