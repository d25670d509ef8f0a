import { stored } from "../../lib/stored";

export const steps = ["store", "money", "menu", "tables", "printers", "staff", "devices"] as const;

export type Step = (typeof steps)[number];

/** Where this browser is in the guide, so that a reload or tomorrow's visit goes on from there. Null once it is left. */
export const guideStep = stored<Step | null>(localStorage, "guide", null);

export function startGuide() {
  guideStep.value = steps[0];
}
