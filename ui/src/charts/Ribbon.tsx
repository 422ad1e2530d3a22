import type { CauseName } from "../backend/types";
import { Term } from "../controls/Term";
import { phases } from "../logic/phases";
import { seconds } from "../logic/units";
import { Canvas, type Surface } from "./Canvas";
import { growing, type Timeline } from "./TimeChart";

const HELP =
  "The verdict at each moment. A run that starts in the cache and then reaches the disk shows as two phases.";

/** A label appears once its phase is wide enough, up to this many pixels back. */
const LONGEST_LABEL = 130;

export function Ribbon({ samples, span, live, causes }: Timeline & { causes: CauseName[] }) {
  const all = phases(samples).map((phase) => ({ ...phase, name: causes.find(({ cause }) => cause === phase.cause) }));
  const growth = growing({ samples, span, live });
  const draw = ({ pen, width, height, colour }: Surface): void => {
    pen.fillStyle = colour("well");
    pen.fillRect(0, 0, width, height);
    pen.font = `500 11px ${colour("font")}`;
    pen.textBaseline = "middle";
    for (const { from, to, name } of all) {
      const left = Math.round((from / span) * width);
      const wide = Math.round((to / span) * width) - left;
      pen.fillStyle = colour(`bound-${name?.bound}-soft`);
      pen.fillRect(left, 0, wide, height);
      if (left > 0) pen.clearRect(left - 1, 0, 2, height);
      pen.fillStyle = colour(`bound-${name?.bound}`);
      if (name && 6.2 * name.label.length + 12 < wide) pen.fillText(name.label, left + 6, height / 2 + 0.5);
    }
  };
  return (
    <div className="ribbon">
      <Term help={HELP}>Verdict over time</Term>
      <div
        role="img"
        aria-label={all.map(({ from, name }) => `${name?.label} from ${seconds(from)}`).join(", ") || "None yet"}
      >
        <Canvas className="whole" draw={draw} growth={growth && { ...growth, reach: LONGEST_LABEL }} />
      </div>
    </div>
  );
}
