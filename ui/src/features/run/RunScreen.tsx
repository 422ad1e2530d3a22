import { useRun } from "../../state/run";
import { Charts } from "./Charts";
import { Results } from "./results/Results";
import { VerdictPanel } from "./VerdictPanel";
import { Welcome } from "./Welcome";

export function RunScreen() {
  if (!useRun((state) => state.job !== null)) return <Welcome />;
  return (
    <div className="readings">
      <VerdictPanel />
      <Charts />
      <Results />
    </div>
  );
}
