// Steps name buttons from the catalogue, so that each serves a test in either language.

import { catalogues } from "../../src/i18n/catalogues";

let spoken = catalogues.en;

/** A worker runs one test at a time, and the fixtures call this before each. */
export function speak(locale = "en"): undefined {
  spoken = catalogues[locale.startsWith("zh") ? "zh" : "en"];
}

/** The words of the running test's `locale`. */
export const words = () => spoken;
