import { Play, Square } from "lucide-react";
import { useEffect } from "react";
import { SAMPLES_A_SECOND } from "../../logic/runState";
import { percent, seconds } from "../../logic/units";
import { startRun, stopRun, useRun } from "../../state/run";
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

function onKey(event: KeyboardEvent): void {
  if (event.key === "Escape") stopRun();
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) void startRun();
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
        className={busy ? undefined : "primary"}
        aria-disabled={!busy && !hasInput}
        onClick={busy ? stopRun : startRun}
      >
        <Icon size={14} aria-hidden /> {busy ? "Stop" : "Run"}
      </button>
      {busy ? <Progress /> : <span className="faint">{hasInput ? "Ctrl+Enter" : "Choose a file first"}</span>}
    </footer>
  );
}
