import "./BillCard.css";
import type { Order } from "../../api/box";
import { named, t } from "../../i18n";
import { formatTime } from "../../i18n/format";
import { money, settings } from "../state/feeds";
import { guest } from "./guest";

export function BillCard({ order, onClick }: { order: Order; onClick(): void }) {
  return (
    <button type="button" class="bill-card card" onClick={onClick}>
      <strong>{guest(order)}</strong>
      <span class="soft figure">{formatTime(order.paid_at ?? order.opened_at, settings.value?.time_zone)}</span>
      <span class="soft bill-card-lines">{order.lines.map(named).join(t().common.comma)}</span>
      <b>{money(order.status === "open" ? order.due : order.total)}</b>
    </button>
  );
}
