import { useMemo } from "react";
import type { Sample } from "../backend/types";
import { thinned } from "../logic/scales";
import { Canvas, type Growth, type Surface } from "./Canvas";
import { AREA_OPACITY, type Axis, DASHES, Frame, type Resting, type Trace } from "./Frame";
import { Marks } from "./Marks";

export interface Mark {
  at: number;
  label: string;
}

/** What every chart over time is given. */
export interface Timeline {
  samples: Sample[];
  span: number;
  live: boolean;
  /** The moments at which a setting changed. */
  marks: Mark[];
}

interface Props extends Timeline {
  axis: Axis;
  shares?: boolean;
  /** Whether the marks get their labels. */
  labelled?: boolean;
  traces: Trace[];
  details: Resting["details"];
}

/** More points than this would be finer than the screen. */
const MOST_POINTS = 600;

export const useShown = (samples: Sample[]): Sample[] =>
  useMemo(() => thinned(samples, MOST_POINTS, (sample) => sample.bytes_per_s), [samples]);

/** A live chart grows with each sample. `scale` is whatever else its picture depends on. */
export const growing = ({ samples, span, live }: Omit<Timeline, "marks">, scale = ""): Growth | undefined =>
  live ? { scale: `${span} ${scale}`, share: (samples.at(-1)?.t_s ?? 0) / span } : undefined;

export function TimeChart({ samples, span, live, marks, labelled, axis, shares, traces, details }: Props) {
  const shown = useShown(samples);
  const draw = ({ pen, width, height, colour }: Surface): void => {
    pen.lineJoin = "round";
    const x = (sample: Sample | undefined): number => ((sample?.t_s ?? 0) / span) * width;
    for (const { mark, value, colour: name } of traces) {
      pen.strokeStyle = pen.fillStyle = colour(name);
      pen.lineWidth = mark === "area" ? 1 : 1.75;
      pen.setLineDash(mark === "dashed" ? DASHES : []);
      pen.beginPath();
      for (const sample of shown) {
        const y = value(sample);
        if (y !== null) pen.lineTo(x(sample), 1 + (1 - y / axis.top) * (height - 2));
      }
      pen.stroke();
      if (mark !== "area") continue;
      pen.lineTo(x(shown.at(-1)), height);
      pen.lineTo(x(shown[0]), height);
      pen.globalAlpha = AREA_OPACITY;
      pen.fill();
      pen.globalAlpha = 1;
    }
  };
  return (
    <>
      <Frame span={span} axis={axis} shares={shares} resting={live ? null : { samples: shown, traces, details }} />
      {live && (
        <Canvas
          className="in-frame"
          draw={draw}
          growth={growing({ samples, span, live }, [axis.top, axis.unit, traces.length].join())}
        />
      )}
      <Marks marks={marks} span={span} labelled={labelled} />
    </>
  );
}
