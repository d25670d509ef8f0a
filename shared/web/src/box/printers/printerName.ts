import { stationName, t } from "../../i18n";

/** Staff know a printer by the stations that it serves. */
export const printerName = ({ stations }: { stations: string[] }) => stations.map(stationName).join(t().common.comma);
