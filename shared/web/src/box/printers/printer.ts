import type { Printers } from "../../api/box";
import { stationName, t } from "../../i18n";

export type Printer = Printers["printers"][number];
export type Job = Printers["unknown"][number];

export const stationNames = (stations: string[]) => stations.map(stationName).join(t().common.comma);

/** Staff know a printer by the stations that it serves. */
export const printerName = ({ stations, backup_for }: Printer) =>
  stations.length > 0 ? stationNames(stations) : t().printers.backupOf(stationNames(backup_for));

/** The state, if a printer in it cannot print. */
export const troubleOf = ({ state }: Pick<Printer, "state">) =>
  state === "ready" || state === "paper_low" ? undefined : state;
