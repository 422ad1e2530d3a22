import { ChartBarDecreasing, Play, Square } from "lucide-react";
import { useEffect } from "react";
import { SAMPLES_A_SECOND } from "../../logic/runState";
import { percent, seconds } from "../../logic/units";
import { explain, startRun, stopRun, useRun } from "../../state/run";
import { useScreen } from "../../state/screen";
import { useSetup } from "../../state/setup";
import { Complaint } from "./Setting";

function Progress() {
  const preparing = useRun((state) => state.preparing);
  // Once a second is often enough, and repainting here as well as the charts costs most of the window.
  const last = useRun(({ live, samples }) =>
    live ? samples[samples.length - 1 - (samples.length % SAMPLES_A_SECOND)] : undefined,
  );
  const share = preparing ? preparing.progress : (last?.progress ?? null);
  const left = last?.progress ? (last.t_s * (1 - last.progress)) / last.progress : null;
  const time = left === null ? last && seconds(Math.floor(last.t_s)) : `${seconds(Math.ceil(left))} left`;
  return (
    <div className="progress">
      <p>
        <span className="cut">{preparing?.text ?? time ?? "Starting"}</span>
        <span>{share !== null && percent(share)}</span>
      </p>
      <div
        role="progressbar"
        aria-label="Progress"
        aria-valuenow={share === null ? undefined : Math.round(share * 100)}
      >
        <i style={{ width: `${(share ?? 0) * 100}%` }} />
      </div>
    </div>
  );
}

/** The charts are on the Run screen. */
function shown(start: () => Promise<void>): void {
  useScreen.setState({ screen: "Run" });
  void start();
}

function onKey(event: KeyboardEvent): void {
  if (event.key === "Escape") void stopRun();
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) shown(startRun);
}

export function RunBar() {
  const busy = useRun((state) => state.busy);
  const hasInput = useSetup((state) => state.job.files.length > 0);
  useEffect(() => {
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, []);
  const Icon = busy ? Square : Play;
  return (
    <footer className="run-bar">
      <Complaint field={null} />
      <button
        type="button"
        data-test="run"
        title={busy ? "Escape" : "Ctrl+Enter"}
        className={busy ? undefined : "primary"}
        aria-disabled={!busy && !hasInput}
        onClick={busy ? stopRun : () => shown(startRun)}
      >
        <Icon size={14} aria-hidden /> {busy ? "Stop" : "Run"}
      </button>
      {busy ? (
        <Progress />
      ) : (
        <button
          type="button"
          disabled={!hasInput}
          title="Runs the job briefly, measures the ceilings above it, and tries each change that could help"
          onClick={() => shown(explain)}
        >
          <ChartBarDecreasing size={14} aria-hidden /> Explain the limit
        </button>
      )}
    </footer>
  );
}
