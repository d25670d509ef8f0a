import "./Card.css";
import { Check, Flame, type LucideIcon } from "lucide-preact";
import type { ComponentChildren } from "preact";
import type { Ticket } from "../../api/box";
import { t } from "../../i18n";
import { now } from "../../lib/time";
import { Button } from "../../ui/Button";
import { Badge, ProblemNote } from "../../ui/Note";
import { useAction } from "../../ui/useAction";
import { board, type Round, ready } from "./board";
import { recipient } from "./recipient";

const slowSeconds = 8 * 60;
const lateSeconds = 15 * 60;

interface Props {
  /** One at a station; all of an order's at the pass. */
  tickets: Round;
  badges?: ComponentChildren;
  verb: string;
  icon: LucideIcon;
  /** Takes the card off the screen. */
  act(): Promise<unknown>;
  children: ComponentChildren;
}

export function Card({ tickets, badges, verb, icon, act, children }: Props) {
  const { run, busy, problem } = useAction();
  const [first] = tickets;
  const words = t().kitchen;
  return (
    <article class="ticket" aria-label={recipient(first)} aria-busy={busy}>
      <Heading ticket={first} done={ready(tickets)} />
      <div class="ticket-badges row">
        {tickets.some((ticket) => ticket.rushed && !ticket.made_at) && <Badge tone="danger">{words.rush}</Badge>}
        {first.moved_from && <Badge tone="warning">{words.movedFrom(first.moved_from)}</Badge>}
        {first.mode && first.mode !== "dine_in" && <Badge tone="warning">{words.modes[first.mode]}</Badge>}
        {badges}
        {first.covers && <Badge>{words.covers(first.covers)}</Badge>}
      </div>
      {first.note && <q>{first.note}</q>}
      <div class="grow">{children}</div>
      <ProblemNote problem={problem} />
      {/* The next card slides into this one's place, where the second half of a double tap would bump it. */}
      <Button
        kind={ready(tickets) ? "primary" : "tinted"}
        large
        icon={icon}
        disabled={busy}
        onClick={({ detail }) => detail < 2 && run(act)}
      >
        {verb}
      </Button>
    </article>
  );
}

function Heading({ ticket, done }: { ticket: Ticket; done: boolean }) {
  const boxNow = now.value + (board.value?.boxAheadMs ?? 0);
  const seconds = Math.max(0, Math.floor((boxNow - Date.parse(ticket.fired_at)) / 1000));
  const age = seconds >= lateSeconds ? "late" : seconds >= slowSeconds ? "slow" : "fresh";
  return (
    <header class="row" data-age={done ? "ready" : age}>
      <h2 class="grow">{recipient(ticket)}</h2>
      {done ? <Check aria-label={t().kitchen.ready} /> : age === "late" && <Flame aria-label={t().kitchen.late} />}
      <time class="figure">
        {Math.floor(seconds / 60)}:{String(seconds % 60).padStart(2, "0")}
      </time>
    </header>
  );
}
