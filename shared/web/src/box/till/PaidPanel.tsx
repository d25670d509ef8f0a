import "./PaidPanel.css";
import { Check } from "lucide-preact";
import type { Order } from "../../api/box";
import { t } from "../../i18n";
import { Button } from "../../ui/Button";
import { money } from "../state/feeds";
import { Headline } from "./Headline";
import { ring } from "./sale";

/** It covers only the cart, so that tapping an item is the first tap of the next sale. */
export function PaidPanel({ order }: { order: Order }) {
  const words = t().till;
  return (
    <>
      <div class="paid grow">
        <h2 class="row">
          <Check strokeWidth={3} />
          {t().bill.paid} {money(order.total)}
        </h2>
        <Headline label={t().bill.change}>{money(order.change)}</Headline>
        <hr />
        <Headline label={order.table ? words.table : words.callNumber}>{order.table ?? order.call}</Headline>
        <p class="soft">{words.nextSaleHint}</p>
      </div>
      {/* The second half of a double tap on the tender would land here, and hide the change. */}
      <Button large onClick={({ detail }) => detail < 2 && ring()}>
        {words.nextSale}
      </Button>
    </>
  );
}
