import type { Order } from "../../../api/box";
import { t } from "../../../i18n";
import { go } from "../../../lib/route";
import { turnTo } from "../sale";
import { act } from "./act";
import { ReasonDialog } from "./ReasonDialog";
import { Payments } from "./Sums";

/** Gives back every payment, of a paid bill or a partly paid one, and turns the till to it. */
export function ReopenDialog({ order, onClose }: { order: Order; onClose(): void }) {
  const words = t().actions;
  async function reopen(reason: string) {
    turnTo(await act(order, "reopen", { version: order.version, reason }));
    go("till");
  }
  return (
    <ReasonDialog
      title={order.status === "paid" ? words.reopen : words.giveBack}
      reasons={words.reasons.reopen}
      onConfirm={reopen}
      onClose={onClose}
    >
      <p>{words.reopenHint}</p>
      <Payments order={order} />
    </ReasonDialog>
  );
}
