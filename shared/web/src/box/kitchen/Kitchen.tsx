import "./Kitchen.css";
import { ChefHat } from "lucide-preact";
import { stationName, t } from "../../i18n";
import { distinct } from "../../lib/list";
import { stored } from "../../lib/stored";
import { Choice } from "../../ui/Choice";
import { Empty, Loading } from "../../ui/Empty";
import { stale } from "../state/feed";
import { printers } from "../state/feeds";
import { board } from "./board";
import { TicketCard } from "./TicketCard";

/** The station that this screen hangs over, or "" for all of them. */
const station = stored(localStorage, "station", "");

export function Kitchen() {
  if (!board.value) return <Loading />;
  const { tickets, boxAheadMs } = board.value;
  const at = (name: string) => tickets.filter((ticket) => !name || ticket.station === name);
  // A kitchen screen may not read the menu, so it learns of idle stations from their printers.
  const printed = printers.value?.printers.flatMap(({ stations }) => stations).filter((name) => name !== "receipt");
  const stations = distinct(["", station.value, ...(printed ?? []), ...tickets.map((ticket) => ticket.station)]).sort();
  const shown = at(station.value);
  return (
    <section class="kitchen stack">
      <Choice
        look="chips"
        label={t().menu.station}
        options={stations.map((name) => ({
          value: name,
          label: `${name ? stationName(name) : t().common.all} · ${at(name).length}`,
        }))}
        value={station.value}
        onChange={(next) => {
          station.value = next;
        }}
      />
      {shown.length === 0 ? (
        !stale.value && <Empty icon={ChefHat} title={t().kitchen.empty} hint={t().kitchen.emptyHint} />
      ) : (
        <div class="tickets">
          {shown.map((ticket) => (
            <TicketCard key={ticket.id} ticket={ticket} boxAheadMs={boxAheadMs} />
          ))}
        </div>
      )}
    </section>
  );
}
