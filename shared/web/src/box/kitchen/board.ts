import type { Ticket } from "../../api/box";
import { upsert } from "../../lib/list";
import { feed } from "../state/feed";
import { box } from "../state/session";

declare module "../../api/box" {
  interface News {
    ticket_changed: Ticket;
  }
}

export type Dish = Ticket["lines"][number];

interface Board {
  /** Those to be made and those lately made, oldest first. */
  tickets: Ticket[];
  /** Tickets age by the box's clock. A kitchen screen's own may be years out. */
  boxAheadMs: number;
}

const oldestFirst = (a: Ticket, b: Ticket) => Date.parse(a.fired_at) - Date.parse(b.fired_at) || (a.id < b.id ? -1 : 1);

const put = (board: Board, ticket: Ticket) => ({ ...board, tickets: upsert(board.tickets, ticket).sort(oldestFirst) });

export const board = feed<Board>({
  async load() {
    const { now, tickets, made } = await box.call("GET /v1/kitchen/tickets", {});
    return { tickets: [...tickets, ...made].sort(oldestFirst), boxAheadMs: Date.parse(now) - Date.now() };
  },
  fold: { ticket: put, ticket_changed: put },
});

/** The tickets of one order, as the pass sees them. */
export type Round = [Ticket, ...Ticket[]];

export function byOrder(tickets: Ticket[]) {
  const orders = new Map<string, Round>();
  for (const ticket of tickets) {
    const earlier = orders.get(ticket.order);
    orders.set(ticket.order, earlier ? [...earlier, ticket] : [ticket]);
  }
  return [...orders.values()];
}

export const ready = (tickets: Ticket[]) => tickets.every((ticket) => ticket.made_at);
