// A manager's approval on the spot, for any command of any screen.

import { render } from "preact";
import { Problem } from "../../api/problem";
import { ApprovalDialog } from "./ApprovalDialog";

/** Settles when the last question so far has been answered, so that they come one at a time. */
let turn: Promise<unknown> = Promise.resolve();

/** The dialog has a root of its own, since it may have to open over any other. */
function ask(key: string, right: string) {
  const root = document.body.appendChild(document.createElement("div"));
  return new Promise<string | undefined>((answer) =>
    render(<ApprovalDialog commandKey={key} right={right} onAnswer={answer} />, root),
  ).finally(() => {
    render(null, root);
    root.remove();
  });
}

/** Sends the command with this key, and again with an approval if it needs one. If none is given, the refusal stands. */
export async function withApproval<T>(key: string, send: (approval?: string) => Promise<T>): Promise<T> {
  for (let approval: string | undefined; ; ) {
    try {
      return await send(approval);
    } catch (error) {
      const right = Problem.from(error).wantedRight;
      if (!right) throw error;
      const asked = turn.then(() => ask(key, right));
      turn = asked;
      approval = await asked;
      if (!approval) throw error;
    }
  }
}
