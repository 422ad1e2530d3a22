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

/** Whatever moves during a run is painted here, which costs a tenth of what redrawing SVG does. */
export function Canvas({ className, draw }: { className: string; draw: (surface: Surface) => void }) {
  const holder = useRef<HTMLDivElement>(null);
  const canvas = useRef<HTMLCanvasElement>(null);
  const [{ width, height }, setSize] = useState({ width: 0, height: 0 });
  useEffect(() => {
    const measure = (): void =>
      setSize({ width: holder.current?.clientWidth ?? 0, height: holder.current?.clientHeight ?? 0 });
    const observer = new ResizeObserver(measure);
    if (holder.current) observer.observe(holder.current);
    darkMode.addEventListener("change", measure);
    return () => {
      observer.disconnect();
      darkMode.removeEventListener("change", measure);
    };
  }, []);
  useLayoutEffect(() => {
    const pen = canvas.current?.getContext("2d");
    if (!pen || width === 0) return;
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    pen.clearRect(0, 0, width, height);
    draw({ pen, width, height, colour });
  });
  return (
    <div ref={holder} className={`canvas ${className}`}>
      <canvas
        ref={canvas}
        width={Math.round(width * devicePixelRatio)}
        height={Math.round(height * devicePixelRatio)}
      />
    </div>
  );
}
