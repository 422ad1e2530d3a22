import { Eye, Grid3x3 } from "lucide-react";
import { pickInput, pickOutput } from "../../backend";
import type { Choice } from "../../backend/types";
import { CopyButton } from "../../controls/CopyButton";
import { PathInput } from "../../controls/PathInput";
import { Segments } from "../../controls/Segments";
import { Select } from "../../controls/Select";
import { explained } from "../../logic/describe";
import { seconds } from "../../logic/units";
import { catalog } from "../../state/facts";
import {
  changeWatch,
  type WatchForm as Form,
  startWatch,
  useWatch,
  useWatchFacts,
  watchCommand,
} from "../../state/watch";
import { RepeatFields } from "../job/RepeatFields";
import { RunBar } from "../job/RunBar";
import { Complaint, Setting } from "../job/Setting";
import { Processes } from "./Processes";

const MODES: Choice<Form["mode"]>[] = [
  { value: "launch", label: "Launch a command", help: "Start a program, and follow it to its end" },
  { value: "attach", label: "Attach", help: "Look at a program that is running, without disturbing it" },
];
const LIMITS = [3, 10, 60, 600];

export const useIsSweep = (): boolean => {
  const launches = useWatch((state) => state.mode === "launch");
  return useWatchFacts(({ typed }) => launches && (typed?.takes_threads || typed?.takes_chunk) === true);
};

export function WatchForm() {
  const form = useWatch();
  const isSweep = useIsSweep();
  const launches = form.mode === "launch";
  const ready = launches ? form.line.trim() !== "" : form.pid !== null;
  const caches = catalog.caches.filter(({ value }) => value !== "auto");
  const limits = [...new Set([...LIMITS, form.duration_s ?? 3])].map((value) => ({
    value,
    label: `At most ${seconds(value)}`,
  }));
  return (
    <aside aria-label="Program">
      <div className="settings">
        <section className="input">
          <Segments label="How to watch" value={form.mode} choices={MODES} onChange={(mode) => changeWatch({ mode })} />
          {launches ? (
            <textarea
              aria-label="Command"
              rows={5}
              placeholder="python3 report.py orders.csv"
              spellCheck={false}
              value={form.line}
              onChange={(event) => changeWatch({ line: event.target.value })}
            />
          ) : (
            <Processes />
          )}
          <Complaint field="command" />
        </section>
        {launches && (
          <Setting label="In folder" field="folder" help="The folder that the command runs in.">
            <PathInput
              label="Folder"
              value={form.folder}
              placeholder="the current one"
              pick={async () => (await pickInput(true))[0]}
              onChange={(folder) => changeWatch({ folder })}
            />
          </Setting>
        )}
        <Setting
          label="Input"
          field="files"
          help="The file that the program reads. Name it to have the ceilings of its disk and its format measured afterwards, and to use {file} in the command."
        >
          <PathInput
            label="Input file"
            value={form.file}
            placeholder="find it for me"
            pick={async () => (await pickInput(false))[0]}
            onChange={(file) => changeWatch({ file })}
          />
        </Setting>
        {launches && (
          <Setting
            label="Cache"
            field="cache"
            help={explained("Whether the input starts in the operating system's page cache.", caches, form.cache)}
          >
            <Segments label="Cache" value={form.cache} choices={caches} onChange={(cache) => changeWatch({ cache })} />
          </Setting>
        )}
        <Setting
          label="Length"
          field="duration"
          help="When the time is up, a launched program is ended with its children. An attached one is only let go."
        >
          <Select
            label="Length"
            value={form.duration_s}
            options={[{ value: null, label: "Until it ends" }, ...limits]}
            onChange={(duration_s) => changeWatch({ duration_s })}
          />
        </Setting>
        {launches && !isSweep && <RepeatFields repeat={form.repeat} warmup={form.warmup} onChange={changeWatch} />}
        {launches && !isSweep && (
          <Setting
            label="Save output"
            field="out"
            help="A file for all that the program prints. Without one, only the end is kept."
          >
            <PathInput
              label="Output path"
              value={form.out}
              placeholder="keep only the end"
              pick={pickOutput}
              onChange={(out, picked) => changeWatch({ out, force: picked })}
            />
          </Setting>
        )}
      </div>
      <RunBar label={isSweep ? "Sweep" : "Watch"} icon={isSweep ? Grid3x3 : Eye} ready={ready} start={startWatch}>
        <CopyButton label="Copy as command" disabled={!ready} text={watchCommand} />
      </RunBar>
    </aside>
  );
}
