import { useSignal } from "@preact/signals";
import { Printer, RotateCcw, Undo2 } from "lucide-preact";
import { useMemo } from "preact/hooks";
import type { Order, Summary } from "../../../api/box";
import { t } from "../../../i18n";
import { Button } from "../../../ui/Button";
import { Choice } from "../../../ui/Choice";
import { Dialog } from "../../../ui/Dialog";
import { Loading } from "../../../ui/Empty";
import { Badge, Note, ProblemNote } from "../../../ui/Note";
import { useAction } from "../../../ui/useAction";
import { useDialog } from "../../../ui/useDialog";
import { money, orderFeed } from "../../state/feeds";
import { act } from "../bill/act";
import { BillLines } from "../bill/BillLines";
import { ReopenDialog } from "../bill/ReopenDialog";
import { Figures, Payments, Sums } from "../bill/Sums";
import { guest } from "../guest";
import { particulars } from "../order/particulars";
import { RefundDialog, refundable, returnsOf } from "./RefundDialog";
import { Timeline } from "./Timeline";

/** How an order ended, unless it was simply paid. */
export function Outcome({ order }: { order: Summary }) {
  const words = t().sales;
  if (order.refunded > 0) return <Badge tone="danger">{words.refunded(money(order.refunded, order.currency))}</Badge>;
  return order.status === "paid" ? null : <Badge>{words.statuses[order.status]}</Badge>;
}

export function OrderDialog({ id, onClose }: { id: string; onClose(): void }) {
  const feed = useMemo(() => orderFeed(id), [id]);
  const story = useSignal(false);
  const order = feed.value;
  const words = t().sales;
  return (
    <Dialog title={order ? guest(order) : words.title} onClose={onClose}>
      {order ? (
        <>
          <p class="soft">
            {[words.number(order.number), order.receipt && words.receipt(order.receipt), particulars(order)]
              .filter(Boolean)
              .join(" · ")}{" "}
            <Outcome order={order} />
          </p>
          <Choice
            label={words.view}
            options={[
              { value: false, label: words.bill },
              { value: true, label: t().timeline.title },
            ]}
            value={story.value}
            onChange={(next) => {
              story.value = next;
            }}
          />
          <div class="order-record stack">{story.value ? <Timeline order={order} /> : <Record order={order} />}</div>
          {order.status === "paid" && (
            <Actions order={order} onChange={(data) => feed.hear({ topic: "order", data })} />
          )}
        </>
      ) : (
        <Loading />
      )}
    </Dialog>
  );
}

function Record({ order }: { order: Order }) {
  const returns = order.refunds?.flatMap((refund) => returnsOf(order, refund));
  return (
    <>
      <BillLines order={order} />
      <Sums order={order} feesListed />
      <Payments order={order} />
      {returns && <Figures rows={returns} currency={order.currency} />}
    </>
  );
}

function Actions({ order, onChange }: { order: Order; onChange(order: Order): void }) {
  const dialog = useDialog();
  const { run, busy, problem } = useAction();
  /** A toast would be hidden behind the dialog. */
  const done = useSignal<string>();
  const words = t().actions;

  const reprint = () =>
    run(async () => {
      onChange(await act(order, "print", {}));
      done.value = words.reprinted;
    });

  function refunded(after: Order) {
    const refund = after.refunds?.at(-1);
    const returns = refund ? returnsOf(after, refund) : [];
    onChange(after);
    done.value = words.refunded(returns.map(([label, amount]) => `${label} ${money(amount)}`).join(t().common.comma));
  }

  return (
    <>
      <ProblemNote problem={problem} />
      {done.value && !problem && <Note tone="good">{done.value}</Note>}
      <div class="tools">
        <Button icon={Printer} disabled={busy} onClick={reprint}>
          {words.reprint}
        </Button>
        <Button
          icon={RotateCcw}
          disabled={Boolean(order.refunds)}
          onClick={() => dialog.open((close) => <ReopenDialog order={order} onClose={close} />)}
        >
          {words.reopen}
        </Button>
        <Button
          kind="danger"
          icon={Undo2}
          disabled={refundable(order).length === 0}
          onClick={() => dialog.open((close) => <RefundDialog order={order} onRefunded={refunded} onClose={close} />)}
        >
          {words.refund}
        </Button>
      </div>
      {dialog.shown}
    </>
  );
}
