import { Check } from "lucide-preact";
import type { Ticket } from "../../api/box";
import { stationName, t } from "../../i18n";
import { Badge } from "../../ui/Note";
import { command, deliver } from "../state/outbox";
import { Card } from "./Card";
import { Dishes } from "./Dishes";

/** A ticket, as the cook who makes it sees it. */
export function StationCard({ ticket, withStation }: { ticket: Ticket; withStation: boolean }) {
  const words = t().kitchen;
  return (
    <Card
      tickets={[ticket]}
      verb={ticket.lines.every((dish) => dish.void) ? words.seen : words.bump}
      icon={Check}
      act={() => deliver(command("POST /v1/kitchen/tickets/{id}/bump", { path: { id: ticket.id } }))}
      badges={
        <>
          {(ticket.called || ticket.further) && (
            <Badge tone="good">{ticket.called ? words.called : words.further}</Badge>
          )}
          {withStation && <Badge>{stationName(ticket.station)}</Badge>}
        </>
      }
    >
      <Dishes ticket={ticket} />
    </Card>
  );
}
