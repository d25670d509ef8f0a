import { stationName, t } from "../../i18n";
import { toast } from "../../ui/Toasts";
import { me } from "../state/session";
import { listen } from "../state/stream";

declare module "../../api/box" {
  interface News {
    drawer_shut: { station: string };
  }
}

/** Pulses that wait together are dropped together, and one notice does for them all. */
const togetherMs = 3000;

/** Tells the cashier of each drawer that stayed shut, until the function that it returns is called. */
export function watchDrawers() {
  const toldAt = new Map<string, number>();
  return listen((message) => {
    if (message.topic !== "drawer_shut" || me.peek()?.device?.kind === "kitchen") return;
    const { station } = message.data;
    if (performance.now() - (toldAt.get(station) ?? -Infinity) < togetherMs) return;
    toldAt.set(station, performance.now());
    toast("warning", () => t().printers.drawerShut(stationName(station)));
  });
}
