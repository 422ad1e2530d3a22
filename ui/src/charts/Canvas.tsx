import { useEffect, useLayoutEffect, useRef, useState } from "react";

export interface Surface {
  pen: CanvasRenderingContext2D;
  width: number;
  height: number;
  /** A colour of the theme, by the name of its CSS variable. */
  colour: (name: string) => string;
}

const darkMode = matchMedia("(prefers-color-scheme: dark)");
const colours = new Map<string, string>();
darkMode.addEventListener("change", () => colours.clear());

function colour(name: string): string {
  const known = colours.get(name) ?? getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
  colours.set(name, known);
  return known;
}

/** A picture that only grows to the right, so long as its `scale` stays the same. */
export interface Growth {
  scale: string;
  /** How much of the width is drawn, from 0 to 1. */
  share: number;
  /** How many pixels left of the new part may change too. */
  reach?: number;
}

interface Props {
  className: string;
  draw: (surface: Surface) => void;
  growth?: Growth;
}

/** Strips are drawn here first. It only ever grows, to the widest strip so far. */
const scratch = document.createElement("canvas");
scratch.width = 1;

/** Draws the picture of `canvas` on `onto`, with its pixel column `left` at the left edge. */
function paint(
  onto: HTMLCanvasElement,
  canvas: HTMLCanvasElement,
  left: number,
  draw: Props["draw"],
): CanvasRenderingContext2D | null {
  const pen = onto.getContext("2d", { willReadFrequently: onto === scratch });
  if (!pen) return null;
  pen.clearRect(0, 0, onto.width, canvas.height);
  pen.save();
  pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, -left, 0);
  draw({ pen, width: canvas.width / devicePixelRatio, height: canvas.height / devicePixelRatio, colour });
  pen.restore();
  return pen;
}

/** The browser repaints all that a stroke could have touched, even under a clip, so a strip is drawn aside and copied. */
function paintStrip(canvas: HTMLCanvasElement, left: number, right: number, draw: Props["draw"]): void {
  if (right <= left) return;
  if (scratch.width < right - left) scratch.width = right - left;
  if (scratch.height < canvas.height) scratch.height = canvas.height;
  const strip = paint(scratch, canvas, left, draw)?.getImageData(0, 0, right - left, canvas.height);
  if (strip) canvas.getContext("2d")?.putImageData(strip, left, 0);
}

/** Whatever moves during a run is painted here, which costs far less than redrawing SVG. */
export function Canvas({ className, draw, growth }: Props) {
  const holder = useRef<HTMLDivElement>(null);
  const canvas = useRef<HTMLCanvasElement>(null);
  const [size, setSize] = useState({ width: 0, height: 0 });
  const drawn = useRef({ size, growth });
  useEffect(() => {
    const pixels = (length = 0): number => Math.round(length * devicePixelRatio);
    const measure = (): void =>
      setSize({ width: pixels(holder.current?.clientWidth), height: pixels(holder.current?.clientHeight) });
    const observer = new ResizeObserver(measure);
    if (holder.current) observer.observe(holder.current);
    darkMode.addEventListener("change", measure);
    return () => {
      observer.disconnect();
      darkMode.removeEventListener("change", measure);
    };
  }, []);
  useLayoutEffect(() => {
    const before = drawn.current.size === size ? drawn.current.growth : undefined;
    drawn.current = { size, growth };
    if (!canvas.current || size.width * size.height === 0) return;
    if (!growth || before?.scale !== growth.scale || before.share > growth.share) {
      paint(canvas.current, canvas.current, 0, draw);
      return;
    }
    const left = Math.floor(before.share * size.width - (growth.reach ?? 3) * devicePixelRatio);
    paintStrip(canvas.current, Math.max(0, left), Math.min(size.width, Math.ceil(growth.share * size.width) + 4), draw);
  });
  return (
    <div ref={holder} className={`canvas ${className}`}>
      <canvas ref={canvas} {...size} />
    </div>
  );
}
