import type { ReactNode } from "react";
import type { Field, Inspection, Job } from "../../backend/types";
import { type Chip, Chips } from "../../controls/Chips";
import { Segments } from "../../controls/Segments";
import { Select } from "../../controls/Select";
import { TextInput } from "../../controls/TextInput";
import { type TransformField, toggled } from "../../logic/job";
import { catalog } from "../../state/facts";
import { change } from "../../state/setup";
import { Setting } from "./Setting";

interface Props {
  job: Job;
  fields: Field[];
  inspection: Inspection | null;
}

/** The settings of the chosen transform, with the file's own columns and fields on offer. */
export function TransformFields({ job, fields, inspection }: Props) {
  const columns = Array.from({ length: inspection?.input.width ?? 0 }, (_, at): Chip<string> => {
    return { value: `${at + 1}`, label: `${at + 1} ${inspection?.input.header?.[at] ?? ""}` };
  });
  const text = (field: Exclude<TransformField, "to">, label: string, placeholder: string): ReactNode => (
    <TextInput
      label={label}
      value={job[field]}
      placeholder={placeholder}
      onChange={(value) => change({ [field]: value })}
    />
  );
  const named =
    job.column === null || columns.some(({ value }) => value === job.column)
      ? []
      : [{ value: job.column, label: job.column }];
  const isLog = job.transform === "top-requests";
  const settings: Partial<Record<Field, [string, string, ReactNode]>> = {
    pattern: [
      "Pattern",
      isLog
        ? "A regular expression for the URLs that count as hits."
        : "A regular expression, found anywhere in a line.",
      text("pattern", "Pattern", isLog ? "any URL" : "such as ERROR|WARN"),
    ],
    columns: [
      "Columns",
      "The columns to write, in this order: numbers from 1 or names, with commas between.",
      <>
        {text("columns", "Columns", "such as 3,7")}
        <Chips
          chips={columns}
          chosen={(job.columns ?? "").split(",").map((each) => each.trim())}
          onPick={(column) => change({ columns: toggled(job.columns, column) })}
        />
      </>,
    ],
    column: [
      "Column",
      "The column whose cells are looked at.",
      <Select
        key="column"
        label="Column"
        value={job.column}
        options={[...named, ...columns]}
        onChange={(column) => change({ column })}
      />,
    ],
    prefix: ["Prefix", "The text that a cell must start with.", text("prefix", "Prefix", "such as f")],
    field: [
      "Field",
      "The path of the value to tally, with dots between keys and numbers for array items.",
      <>
        {text("field", "Field", "such as user.tags.0")}
        <Chips
          chips={(inspection?.fields ?? []).map((value) => ({ value, label: value }))}
          chosen={[job.field ?? ""]}
          onPick={(field) => change({ field })}
        />
      </>,
    ],
    to: [
      "To",
      "The format to write. Name a file under Advanced to keep the output.",
      <Segments
        key="to"
        label="To"
        value={job.to ?? "csv"}
        choices={catalog.formats.filter(({ value }) => catalog.tables.includes(value))}
        onChange={(to) => change({ to })}
      />,
    ],
    site: [
      "Own site",
      "Referrers that start with this are left out.",
      text("site", "Own site", "https://www.example.org/"),
    ],
  };
  return fields.map((field) => {
    const [label, help, control] = settings[field] ?? [field, "", null];
    return (
      <Setting key={field} label={label} help={help} field={field}>
        {control}
      </Setting>
    );
  });
}
