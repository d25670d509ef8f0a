import { t } from "../../i18n";
import { Badge } from "../../ui/Note";
import { type Printer, troubleOf } from "./printer";

export function StateBadge({ state }: Pick<Printer, "state">) {
  const tone = troubleOf({ state }) ? "danger" : state === "ready" ? "good" : "warning";
  return <Badge tone={tone}>{t().printers.states[state]}</Badge>;
}
