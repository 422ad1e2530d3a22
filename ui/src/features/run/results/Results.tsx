import { type ReactNode, useState } from "react";
import type { FormatRun, Report } from "../../../backend/types";
import { Grid } from "../../../controls/Grid";
import { useRun } from "../../../state/run";
import { Actions } from "./Actions";
import { EarlierRuns } from "./EarlierRuns";
import { Facts } from "./Facts";
import { Formats } from "./Formats";
import { Malformed } from "./Malformed";
import { TallyTable } from "./TallyTable";

type Tab = [name: string, content: ReactNode];

const sentenceCase = (name: string): string => name[0]?.toUpperCase() + name.slice(1).replaceAll("_", " ");

/** The most telling first. */
function tabs(report: Report | null, reports: Report[], formats: FormatRun[] | null): Tab[] {
  const all: Tab[] = formats ? [["Formats", <Formats key="formats" runs={formats} />]] : [];
  if (report) {
    const { result, notices } = report;
    for (const [name, tally] of Object.entries(result.tallies)) {
      all.push([sentenceCase(name), <TallyTable key={name} name={name} tally={tally} />]);
    }
    if (result.output_preview.length > 0)
      all.push(["Output", <Grid key="output" label="First rows of output" rows={result.output_preview} />]);
    if (result.malformed) all.push(["Malformed", <Malformed key="malformed" result={result} />]);
    const notes = notices.map((notice) => (
      <p key={notice} className="notice">
        {notice}
      </p>
    ));
    if (notes.length > 0) all.push([`Notes (${notes.length})`, notes]);
  }
  if (reports.length > 0) all.push(["Runs", <EarlierRuns key="runs" reports={reports} shown={report} />]);
  return all;
}

export function Results() {
  const report = useRun((state) => state.report);
  const reports = useRun((state) => state.reports);
  const formats = useRun((state) => state.formats);
  const live = useRun((state) => state.live);
  // A choice of tab holds until there is something new to see.
  const [choice, setChoice] = useState({ name: "", reports, formats });
  const all = tabs(report, reports, formats);
  const [shown, content] =
    all.find(([name]) => name === choice.name && choice.reports === reports && choice.formats === formats) ??
    all[0] ??
    [];
  return (
    <section className="results" aria-label="Result">
      {report ? (
        <Facts report={report} />
      ) : (
        <p className="facts faint">{live && "The result comes when the run ends."}</p>
      )}
      <div className="detail">
        <div className="tab-bar">
          <div role="tablist" aria-label="Details">
            {all.map(([name]) => (
              <button
                key={name}
                type="button"
                role="tab"
                aria-selected={name === shown}
                onClick={() => setChoice({ name, reports, formats })}
              >
                {name}
              </button>
            ))}
          </div>
          {report && <Actions key={report.started} report={report} />}
        </div>
        <div className="tab" role="tabpanel" aria-label={shown ?? "Details"}>
          {content}
        </div>
      </div>
    </section>
  );
}
