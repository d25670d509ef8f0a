import type { ProblemBody } from "../api/problem";
import { stored } from "../lib/stored";
import { type Catalogue, catalogues } from "./catalogues";

export const language = stored<keyof typeof catalogues>(
  localStorage,
  "language",
  navigator.language.startsWith("zh") ? "zh" : "en",
);

export function switchLanguage() {
  language.value = language.value === "zh" ? "en" : "zh";
}

/** The words of the present language. A component that calls this is redrawn when that changes. */
export const t = (): Catalogue => catalogues[language.value];

/** Something that the owner named. One with no English name keeps the name that it has. */
export const named = ({ name, name_en }: { name: string; name_en?: string }) =>
  (language.value === "en" && name_en) || name;

export const stationName = (station: string) =>
  station === "kitchen" || station === "receipt" ? t().stations[station] : station;

/** Says a problem in the present language. One from a newer program than this page falls back on its English. */
export function explain({ code, args, detail }: ProblemBody) {
  const problems: Record<string, string | undefined> = t().problems;

  const rules: Record<string, string | undefined> = t().menuImport.rules;
  const values: Record<string, string | undefined> = { ...args, rule: rules[args?.column ?? ""] ?? detail };
  return problems[code]?.replace(/{(\w+)}/g, (_, name) => values[name] ?? "") ?? detail;
}
