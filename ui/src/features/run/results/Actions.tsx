import { Check, Columns3, Download } from "lucide-react";
import { useState } from "react";
import { asProblem, saveReport } from "../../../backend";
import type { Report } from "../../../backend/types";
import { findUse } from "../../../logic/job";
import { catalog } from "../../../state/facts";
import { compareFormats, useRun } from "../../../state/run";
import { useSetup } from "../../../state/setup";

export function Actions({ report }: { report: Report }) {
  const [saved, setSaved] = useState<string | null>(null);
  const busy = useRun((state) => state.busy);
  const comparable = useSetup(
    ({ job, inspection }) =>
      catalog.tables.some((format) => format === inspection?.input.format) &&
      catalog.tables.every((format) => findUse(job, format, catalog)),
  );
  const save = (): Promise<void> =>
    saveReport(report).then(setSaved, (error: unknown) =>
      useSetup.setState({ problem: { ...asProblem(error), field: null } }),
    );
  const Icon = saved ? Check : Download;
  return (
    <div className="actions">
      {comparable && (
        <button
          type="button"
          disabled={busy}
          title="Converts the table, and times this job on the same rows as CSV, BSV and PSV"
          onClick={compareFormats}
        >
          <Columns3 size={14} aria-hidden /> Compare formats
        </button>
      )}
      <button type="button" title={saved ?? undefined} onClick={save}>
        <Icon size={14} aria-hidden /> {saved ? "Saved" : "Save as JSON"}
      </button>
    </div>
  );
}
