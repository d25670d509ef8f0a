import type { Answer } from "../../api/box";
import { stationName, t } from "../../i18n";
import { feed } from "../state/feed";
import { box } from "../state/session";

export type Setup = Answer<"GET /v1/printers/setup">;
export type Profile = Setup["profiles"][number];

/** One of a station's two printers. */
export interface Slot {
  station: string;
  backup: boolean;
}

export const setup = feed({ load: () => box.call("GET /v1/printers/setup", {}), reloadOn: ["printers", "menu"] });

export const assigned = ({ station, backup }: Slot) =>
  setup.value?.printers.find((p) => p.station === station && p.backup === backup && p.source !== "unused");

export const slotName = ({ station, backup }: Slot) =>
  backup ? t().printers.backupOf(stationName(station)) : stationName(station);

export const findProfile = (name?: string) => setup.value?.profiles.find((profile) => profile.name === name);

export function modelName(name: string) {
  const generic: Record<string, string | undefined> = t().printerSetup.generic;
  const profile = findProfile(name);
  return generic[name] ?? (profile ? `${profile.vendor} ${profile.model}` : name);
}
