import type { Ceiling, Sample } from "../backend/types";
import { peakToHold, valueScale } from "../logic/scales";
import { figure, rate, rateUnit } from "../logic/units";
import type { Trace } from "./Frame";
import { Panel } from "./Panel";
import { TimeChart, type Timeline } from "./TimeChart";

/** A line that stays below this share of the job's own peak would only lie on the axis, and is left out. */
const VISIBLE = 0.02;
/** A ceiling more than this many times above the job would flatten its line, and is left to the ladder. */
const NEAR = 5;

export function Throughput({
  simulated,
  ceilings,
  ...timeline
}: Timeline & { simulated: boolean; ceilings: Ceiling[] }) {
  const disk = simulated ? "simulated disk" : "disk";
  const beyond = (all: number | null, own: number | null): number | null =>
    all === null ? null : Math.max(0, all - (own ?? 0));
  const job: Trace = { label: "job", colour: "ink", mark: "line", value: (sample) => sample.bytes_per_s };
  const read: Trace = {
    label: `${disk} read`,
    colour: "io",
    mark: "area",
    value: (sample) => sample.disk_bytes_per_s,
  };
  const device: Trace[] = [
    { label: "device read", colour: "faint", mark: "line", value: (sample) => sample.device_bytes_per_s },
    { label: "device written", colour: "faint", mark: "dashed", value: (sample) => sample.device_written_bytes_per_s },
  ];
  const others: Trace[] = [
    { label: "as stored", colour: "cpu", mark: "dashed", value: (sample) => sample.stored_bytes_per_s },
    { label: "disk written", colour: "output_wait", mark: "line", value: (sample) => sample.disk_written_bytes_per_s },
    ...device,
  ];
  const peakOf = (value: (sample: Sample) => number | null): number =>
    timeline.samples.reduce((peak, sample) => Math.max(peak, value(sample) ?? 0), 0);
  // The device's line is worth showing only where it is not just the job's own.
  const apart = (trace: Trace) => (sample: Sample) =>
    trace.label === "device read" && !simulated
      ? beyond(sample.device_bytes_per_s, 1.1 * (sample.disk_bytes_per_s ?? 0))
      : trace.value(sample);
  const limits = ceilings
    .filter(
      ({ name, bytes_per_s }) => (name === "storage" || name === "all-cores") && bytes_per_s < NEAR * peakOf(job.value),
    )
    .map(({ name, bytes_per_s }): Trace => {
      return {
        label: name === "storage" ? "disk limit" : "CPU limit",
        colour: name === "storage" ? "io" : "cpu",
        mark: "dashed",
        value: () => bytes_per_s,
      };
    });
  const traces = [
    read,
    job,
    ...limits,
    ...others.filter((trace) => peakOf(apart(trace)) > VISIBLE * peakOf(job.value)),
  ];
  const highest = (ofDevice: boolean): number =>
    Math.max(0, ...traces.filter((trace) => device.includes(trace) === ofDevice).map((trace) => peakOf(trace.value)));
  const { unit, ...scale } = valueScale(peakToHold(highest(false), highest(true)), rateUnit);
  const inUnit = (trace: Trace): Trace => ({
    ...trace,
    value: (sample) => {
      const value = trace.value(sample);
      return value === null ? null : value / unit.size;
    },
  });
  const details = (sample: Sample): [string, string][] =>
    [job, read, ...others].flatMap(({ label, value }) => {
      const found = value(sample);
      return found === null && label === "as stored" ? [] : [[label, found === null ? "unavailable" : rate(found)]];
    });
  const help =
    "How fast the job gets through its input, and how much of that storage delivers. A disk line at zero means " +
    "that the input comes from the page cache. The device's lines include other programs, and may run off the top.";
  return (
    <Panel title="Throughput" unit={unit.name} help={help} keys={traces}>
      <TimeChart
        {...timeline}
        labelled
        axis={{ ...scale, unit: unit.name, label: figure }}
        traces={traces.map(inUnit)}
        details={details}
      />
    </Panel>
  );
}
