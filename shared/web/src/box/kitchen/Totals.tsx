import type { Ticket } from "../../api/box";
import { named, t } from "../../i18n";
import type { Dish } from "./board";
import { amountOf, choicesOf } from "./Dishes";

/** Adds up the dishes that have the same label, the most first. */
function tally(dishes: Dish[], labelOf: (dish: Dish) => string) {
  const groups = new Map<string, { label: string; unit?: string; quantity: number; dishes: Dish[] }>();
  for (const dish of dishes) {
    const label = labelOf(dish);
    const key = JSON.stringify([label, dish.unit]);
    const group = groups.get(key) ?? { label, unit: dish.unit, quantity: 0, dishes: [] };
    // Weights have three decimals, which a float's sum would blur.
    group.quantity = Number((group.quantity + dish.quantity).toFixed(3));
    group.dishes.push(dish);
    groups.set(key, group);
  }
  return [...groups].sort(([, a], [, b]) => b.quantity - a.quantity);
}

/** How much of each dish is still to be made, so that a cook can make them together. */
export function Totals({ tickets }: { tickets: Ticket[] }) {
  const owed = tickets.flatMap(({ lines }) => lines).filter((dish) => !dish.made && !dish.void);
  return (
    <aside class="dish-totals" aria-label={t().kitchen.totals}>
      <ul>
        {tally(owed, named).map(([key, total]) => (
          <li key={key}>
            <p class="row">
              <span class="grow">{total.label}</span> <b class="figure">{amountOf(total)}</b>
            </p>
            {tally(total.dishes.filter(choicesOf), choicesOf).map(([key, kind]) => (
              <small key={key} class="row">
                <span class="grow">{kind.label}</span> <span class="figure">{amountOf(kind)}</span>
              </small>
            ))}
          </li>
        ))}
      </ul>
    </aside>
  );
}
