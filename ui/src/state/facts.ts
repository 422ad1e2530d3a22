// What never changes while the window is open. It is all known before anything is drawn.
import type { Catalog, Machine } from "../backend/types";

export let catalog: Catalog;
export let machine: Machine | null = null;
export let home: string | null = null;

export function learn(facts: { catalog: Catalog; machine: Machine | null; home: string | null }): void {
  ({ catalog, machine, home } = facts);
}
