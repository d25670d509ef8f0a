import type { Order, Request, Route } from "../../../api/box";
import { command, deliver } from "../../state/outbox";
import { billFeed } from "../cart";

type Action = Route extends infer R ? (R extends `POST /v1/orders/{id}/${infer Name}` ? Name : never) : never;

type RouteOf<A extends Action> = `POST /v1/orders/{id}/${A}` & Route;

type BodyOf<A extends Action> = Request<RouteOf<A>> extends { body: infer Body } ? Body : never;

/** Does something to an order, once, and answers with the order that came of it. */
export async function act<A extends Action>({ id }: { id: string }, action: A, body: BodyOf<A>) {
  const route = `POST /v1/orders/{id}/${action}` as RouteOf<A>;
  const order = (await deliver(command(route, { path: { id }, body } as Request<RouteOf<A>>))) as Order;
  // The next tap must name the new version, even if the stream is a moment behind.
  billFeed.peek()?.hear({ topic: "order", data: order });
  return order;
}
