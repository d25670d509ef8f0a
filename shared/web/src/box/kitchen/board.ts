import { upsert, without } from "../../lib/list";
import { feed } from "../state/feed";
import { box } from "../state/session";

export const board = feed({
  async load() {
    const { now, tickets } = await box.call("GET /v1/kitchen/tickets", {});
    // Tickets age by the box's clock. A kitchen screen's own may be years out.
    return { tickets, boxAheadMs: Date.parse(now) - Date.now() };
  },
  fold: {
    ticket: (board, ticket) => ({ ...board, tickets: upsert(board.tickets, ticket) }),
    bump: (board, { id }) => ({ ...board, tickets: without(board.tickets, id) }),
  },
});
