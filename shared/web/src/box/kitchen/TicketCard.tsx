import { Check, Flame } from "lucide-preact";
import type { Ticket } from "../../api/box";
import { named, stationName, t } from "../../i18n";
import { now } from "../../lib/time";
import { Button } from "../../ui/Button";
import { Badge, ProblemNote } from "../../ui/Note";
import { useAction } from "../../ui/useAction";
import { command, deliver } from "../state/outbox";
import { guest } from "../till/guest";

const slowSeconds = 8 * 60;
const lateSeconds = 15 * 60;

interface Props {
  ticket: Ticket;
  boxAheadMs: number;
}

export function TicketCard({ ticket, boxAheadMs }: Props) {
  const { run, busy, problem } = useAction();
  const bump = () => run(() => deliver(command("POST /v1/kitchen/tickets/{id}/bump", { path: { id: ticket.id } })));
  return (
    <article class="ticket" aria-label={guest(ticket)} aria-busy={busy}>
      <Heading ticket={ticket} boxAheadMs={boxAheadMs} />
      <div class="row">
        <Badge>{stationName(ticket.station)}</Badge>
        {ticket.further && <Badge tone="good">{t().kitchen.further}</Badge>}
      </div>
      <ul class="grow">
        {ticket.lines.map((dish, index) => (
          <li key={index}>
            <b data-many={dish.quantity !== 1}>{dish.quantity}</b>
            <div>
              {named(dish)}
              {dish.note && <q>{dish.note}</q>}
            </div>
          </li>
        ))}
      </ul>
      <ProblemNote problem={problem} />
      {/* The next ticket slides into this one's place, where the second half of a double tap would bump it. */}
      <Button kind="tinted" large icon={Check} disabled={busy} onClick={({ detail }) => detail < 2 && bump()}>
        {t().kitchen.bump}
      </Button>
    </article>
  );
}

function Heading({ ticket, boxAheadMs }: Props) {
  const seconds = Math.max(0, Math.floor((now.value + boxAheadMs - Date.parse(ticket.fired_at)) / 1000));
  const age = seconds >= lateSeconds ? "late" : seconds >= slowSeconds ? "slow" : "fresh";
  return (
    <header class="row" data-age={age}>
      <h2 class="grow">{guest(ticket)}</h2>
      {age === "late" && <Flame aria-label={t().kitchen.late} />}
      <time class="figure">
        {Math.floor(seconds / 60)}:{String(seconds % 60).padStart(2, "0")}
      </time>
    </header>
  );
}
