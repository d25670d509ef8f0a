import "./Bill.css";
import type { Line, Order } from "../../api/box";
import { named, t } from "../../i18n";
import { money } from "../state/feeds";

/** Lines that have been ordered, and so cannot be edited. */
export function BillLines({ lines }: { lines: Line[] }) {
  return (
    <ul>
      {lines.map((line) => (
        <li key={line.id} class="bill-line">
          <span class="figure">{line.quantity} ×</span>
          <span class="grow">
            {named(line)}
            {line.note && <q>{line.note}</q>}
          </span>
          <span class="figure">{money(line.amount)}</span>
        </li>
      ))}
    </ul>
  );
}

function Sum({ label, amount }: { label: string; amount?: number }) {
  return (
    <div>
      <dt>{label}</dt>
      <dd class="figure">{money(amount)}</dd>
    </div>
  );
}

/** A bill's sums. With no order, the total is a dash. */
export function BillSums({ order }: { order?: Order }) {
  const words = t().bill;
  return (
    <dl class="bill-sums">
      {order && order.discounted > 0 && <Sum label={words.discount} amount={-order.discounted} />}
      {order && order.tax > 0 && <Sum label={order.tax_added ? words.tax : words.taxIncluded} amount={order.tax} />}
      {order && order.paid > 0 && order.due > 0 && <Sum label={words.paid} amount={order.paid} />}
      {order && order.change > 0 && <Sum label={words.change} amount={order.change} />}
      <Sum label={words.total} amount={order?.total} />
    </dl>
  );
}
