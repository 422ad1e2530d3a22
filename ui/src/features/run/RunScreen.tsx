import { useEffect, useState } from "react";
import { onFileDrop } from "../../backend";
import { useRun } from "../../state/run";
import { chooseFiles } from "../../state/setup";
import { Charts } from "./Charts";
import { InputPicker } from "./InputPicker";
import { JobForm } from "./JobForm";
import { RunBar } from "./RunBar";
import { Results } from "./results/Results";
import { VerdictPanel } from "./VerdictPanel";
import { Welcome } from "./Welcome";

export function RunScreen() {
  const hasRun = useRun((state) => state.job !== null);
  const [dropping, setDropping] = useState(false);
  useEffect(() => onFileDrop(setDropping, (paths) => void chooseFiles(paths)), []);
  return (
    <main className="run">
      <aside aria-label="Job">
        <div className="settings">
          <InputPicker />
          <JobForm />
        </div>
        <RunBar />
      </aside>
      {hasRun ? (
        <div className="readings">
          <VerdictPanel />
          <Charts />
          <Results />
        </div>
      ) : (
        <Welcome />
      )}
      {dropping && <div className="dropping">Drop a file, or the shards of one data set</div>}
    </main>
  );
}
