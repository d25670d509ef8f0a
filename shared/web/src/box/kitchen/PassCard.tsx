import { HandPlatter } from "lucide-preact";
import { stationName, t } from "../../i18n";
import { Badge } from "../../ui/Note";
import { command, deliver } from "../state/outbox";
import { type Round, ready } from "./board";
import { Card } from "./Card";
import { Dishes } from "./Dishes";

/** A whole order, as whoever sends it out sees it. */
export function PassCard({ tickets }: { tickets: Round }) {
  const words = t().kitchen;
  const body = { tickets: tickets.map(({ id }) => id) };
  return (
    <Card
      tickets={tickets}
      verb={ready(tickets) ? words.serve : words.serveAnyway}
      icon={HandPlatter}
      act={() => deliver(command("POST /v1/kitchen/pass/serve", { body }))}
    >
      {tickets.map((ticket) => (
        <section key={ticket.id} class="pass-station">
          <p class="row">
            <span class="grow">{stationName(ticket.station)}</span>
            <Badge tone={ticket.made_at ? "good" : "neutral"}>{ticket.made_at ? words.made : words.making}</Badge>
          </p>
          <Dishes ticket={ticket} />
        </section>
      ))}
    </Card>
  );
}
