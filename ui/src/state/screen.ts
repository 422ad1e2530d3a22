import { create } from "zustand";

export const SCREENS = ["Run", "Tune"] as const;

export const useScreen = create<{ screen: (typeof SCREENS)[number] }>(() => ({ screen: "Run" }));
