import { ArrowRight } from "lucide-react";
import type { Advice } from "../../backend/types";
import { rate } from "../../logic/units";
import { tryAdvice, useRun } from "../../state/run";
import { useSetup } from "../../state/setup";

export function AdviceLine({ advice }: { advice: Advice }) {
  const files = useRun((state) => state.job?.files.join());
  const isSameInput = useSetup((state) => state.job.files.join() === files);
  const changes = advice.flags.length > 0;
  const text =
    advice.text +
    (changes && advice.predicted_bytes_per_s !== null ? `: about ${rate(advice.predicted_bytes_per_s)}` : ".");
  return (
    <div className="advice">
      <ArrowRight size={14} aria-hidden />
      <span className="cut" title={text}>
        {text}
      </span>
      {changes && (
        <button type="button" title={advice.flags.join(" ")} disabled={!isSameInput} onClick={() => tryAdvice(advice)}>
          Try it
        </button>
      )}
    </div>
  );
}
