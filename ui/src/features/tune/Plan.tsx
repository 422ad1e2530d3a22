import { Grid3x3 } from "lucide-react";
import { Chips } from "../../controls/Chips";
import { Select } from "../../controls/Select";
import { binary, plural, seconds } from "../../logic/units";
import { catalog, machine } from "../../state/facts";
import { useRun } from "../../state/run";
import { useSetup } from "../../state/setup";
import { startSweep, useGrid } from "../../state/tune";

const CHUNKS = [4, 16, 64, 128, 256, 512, 1024, 4096, 16_384].map((kib) => kib * 1024);
const REPEATS = [1, 3, 5, 10].map((value) => ({ value, label: plural(value, "trial") }));

/** The list with this value added or taken out, in the order of `all`, and never empty. */
function switched<T>(list: T[], value: T, all: T[]): T[] {
  const next = all.filter((each) => list.includes(each) !== (each === value));
  return next.length > 0 ? next : list;
}

export function Plan() {
  const { threads, chunks, io, repeats } = useGrid();
  const busy = useRun((state) => state.busy);
  const hasInput = useSetup((state) => state.inspection !== null);
  const cores = machine?.usable_cores ?? 1;
  const counts = [...new Set([1, 2, 4, 8, 16, 32, 64, cores, ...threads])].sort((one, other) => one - other);
  const modes = catalog.io_modes.map(({ value }) => value);
  const cells = threads.length * chunks.length * io.length;
  return (
    <section className="plan" aria-label="Sweep">
      <span className="faint">Threads</span>
      <Chips
        chips={counts.map((value) => ({ value, label: `${value}` }))}
        chosen={threads}
        onPick={(value) => useGrid.setState({ threads: switched(threads, value, counts) })}
      />
      <span className="faint">IO mode</span>
      <Chips
        chips={catalog.io_modes}
        chosen={io}
        onPick={(value) => useGrid.setState({ io: switched(io, value, modes) })}
      />
      <button type="button" data-test="sweep" disabled={busy || !hasInput} onClick={startSweep}>
        <Grid3x3 size={14} aria-hidden /> Sweep {plural(cells, "cell")}, about{" "}
        {seconds(Math.ceil(1.1 * cells * repeats * catalog.cell_s))}
      </button>
      <span className="faint">Chunk size</span>
      <Chips
        chips={CHUNKS.map((value) => ({ value, label: binary(value) }))}
        chosen={chunks}
        onPick={(value) => useGrid.setState({ chunks: switched(chunks, value, CHUNKS) })}
      />
      <Select
        label="Trials of each cell"
        value={repeats}
        options={REPEATS}
        onChange={(repeats) => useGrid.setState({ repeats })}
      />
    </section>
  );
}
