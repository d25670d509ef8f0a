import { ReceiptText } from "lucide-preact";
import type { Order } from "../../api/box";
import { t } from "../../i18n";
import { Dialog } from "../../ui/Dialog";
import { Empty, Loading } from "../../ui/Empty";
import { Page } from "../../ui/Page";
import { useDialog } from "../../ui/useDialog";
import { feed } from "../state/feed";
import { box } from "../state/session";
import { BillLines, BillSums } from "./Bill";
import { BillCard } from "./BillCard";
import { guest } from "./guest";

const sales = feed({
  load: async () => (await box.call("GET /v1/orders", { query: { status: "paid" } })).orders,
  reloadOn: ["order"],
});

export function Sales() {
  const dialog = useDialog();
  const words = t().sales;
  const show = (order: Order) => dialog.open((close) => <SaleDialog order={order} onClose={close} />);
  return (
    <Page title={words.heading} hint={words.hint}>
      {!sales.value && <Loading />}
      {sales.value?.length === 0 && <Empty icon={ReceiptText} title={words.empty} hint={words.emptyHint} />}
      <div class="bill-cards">
        {sales.value?.map((order) => (
          <BillCard key={order.id} order={order} onClick={() => show(order)} />
        ))}
      </div>
      {dialog.shown}
    </Page>
  );
}

function SaleDialog({ order, onClose }: { order: Order; onClose(): void }) {
  return (
    <Dialog title={guest(order)} onClose={onClose}>
      <p class="soft">{t().sales.numbers(order.number, order.receipt ?? "")}</p>
      <BillLines lines={order.lines} />
      <BillSums order={order} />
    </Dialog>
  );
}
