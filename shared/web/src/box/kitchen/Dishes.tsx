import { Check } from "lucide-preact";
import type { Ticket } from "../../api/box";
import { named, t } from "../../i18n";
import { ProblemNote } from "../../ui/Note";
import { useAction } from "../../ui/useAction";
import { command, deliver } from "../state/outbox";
import type { Dish } from "./board";
import { recipient } from "./recipient";

export const choicesOf = (dish: Dish) => dish.choices?.map(named).join(t().common.comma) ?? "";

export const amountOf = ({ quantity, unit = "" }: Pick<Dish, "quantity" | "unit">) => `${quantity}${unit}`;

/** A ticket's lines. A tap marks one as made, and another takes that back. */
export function Dishes({ ticket }: { ticket: Ticket }) {
  return (
    <ul>
      {ticket.lines.map((dish, line) => (
        <li key={line}>
          {dish.course && dish.course !== ticket.lines[line - 1]?.course && (
            <p class="ticket-course">{t().kitchen.course(dish.course)}</p>
          )}
          <DishButton dish={dish} path={{ id: ticket.id, line }} />
        </li>
      ))}
    </ul>
  );
}

function DishButton({ dish, path }: { dish: Dish; path: { id: string; line: number } }) {
  const { run, busy, problem } = useAction();
  const words = t().kitchen;
  const made = Boolean(dish.made) && !dish.void;
  const toggle = () =>
    deliver(command(`POST /v1/kitchen/tickets/{id}/lines/{line}/${made ? "recall" : "bump"}`, { path }));
  const Name = dish.void ? "s" : "span";
  return (
    <>
      <button
        type="button"
        class="dish"
        aria-pressed={made}
        aria-busy={busy}
        disabled={dish.void}
        onClick={({ detail }) => detail < 2 && run(toggle)}
      >
        <b data-many={dish.quantity !== 1}>{amountOf(dish)}</b>
        <span class="grow">
          <Name>{named(dish)}</Name>
          {dish.void && <em>{words.voided(dish.reason ?? "")}</em>}
          {dish.rushed && !dish.void && !made && <em>{words.rush}</em>}
          {dish.choices && <small>{choicesOf(dish)}</small>}
          {dish.note && <q>{dish.note}</q>}
          {dish.for && <em>{words.goesTo(recipient(dish.for))}</em>}
          {dish.part_of && <small class="soft">{words.partOf(named(dish.part_of))}</small>}
        </span>
        {made && <Check size={28} />}
      </button>
      <ProblemNote problem={problem} />
    </>
  );
}
