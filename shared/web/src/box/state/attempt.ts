import type { Answer, Request, Route } from "../../api/box";
import { newKey } from "../../api/client";
import { withApproval } from "./approval";
import { box } from "./session";

let unanswered: { asked: string; key: string } | undefined;

/**
 * Sends a command once, for a person who is waiting and can try again; their next try carries the same key.
 * Unlike the outbox it stores nothing, so it suits commands that hold a PIN or a code.
 */
export async function attempt<R extends Route>(route: R, request: Request<R>): Promise<Answer<R>> {
  const asked = JSON.stringify([route, request]);
  if (unanswered?.asked !== asked) unanswered = { asked, key: newKey() };
  const { key } = unanswered;
  const answer = await withApproval(key, (approval) => box.call(route, request, key, approval));
  unanswered = undefined;
  return answer;
}
