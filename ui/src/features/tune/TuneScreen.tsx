import { useRun } from "../../state/run";
import { Curves } from "./Curves";
import { HeatMap } from "./HeatMap";
import { Plan } from "./Plan";
import { Recommendation } from "./Recommendation";

export function TuneScreen() {
  const survey = useRun((state) => state.survey);
  const best = survey?.report?.best ? survey.cells[survey.report.best.cell] : undefined;
  return (
    <div className="tune">
      <Recommendation report={survey?.report ?? null} best={best} />
      <Plan />
      <div className="survey">
        <HeatMap measured={survey?.cells ?? null} best={best} />
        <Curves cells={survey?.cells ?? []} best={best} />
      </div>
    </div>
  );
}
