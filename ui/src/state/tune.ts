// The grid that a sweep is to try, and the experiments of the Tune screen.
import { create } from "zustand";
import type { Grid } from "../backend/types";
import { catalog } from "./facts";
import { forTrials, withJob } from "./run";

export const useGrid = create<Grid>(() => ({ threads: [], chunks: [], io: [], repeats: 1 }));

export const startSweep = (): Promise<void> =>
  withJob((job) => ({ kind: "sweep", job: forTrials(job), grid: useGrid.getState() }));

export const startTune = (): Promise<void> =>
  withJob((job) => ({ kind: "tune", job: forTrials(job), budget_s: catalog.tune_budget_s }));
