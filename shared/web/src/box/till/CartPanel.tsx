import "./CartPanel.css";
import { BadgePercent, ChefHat, ShoppingBasket, Trash2 } from "lucide-preact";
import { Problem, type ProblemBody } from "../../api/problem";
import { t } from "../../i18n";
import { Button, IconButton } from "../../ui/Button";
import { Choice } from "../../ui/Choice";
import { Empty } from "../../ui/Empty";
import { ProblemNote } from "../../ui/Note";
import { useDialog } from "../../ui/useDialog";
import { money } from "../state/feeds";
import { BillLines, BillSums } from "./Bill";
import { CartLine } from "./CartLine";
import { cart, changeCart, tableBill } from "./cart";
import { DiscountDialog } from "./DiscountDialog";
import { quote } from "./quote";
import { checkOut, sendRound, serve } from "./sale";
import { TableDialog } from "./TableDialog";

export function CartPanel({ refusal }: { refusal?: ProblemBody }) {
  const { lines, table, discount } = cart.value;
  const bill = tableBill.value;
  const dialog = useDialog();
  const words = t().till;
  return (
    <>
      <Choice
        label={words.serving}
        options={[
          { value: false, label: words.counter },
          { value: true, label: table ? t().bill.table(table) : words.table },
        ]}
        value={Boolean(table)}
        onChange={(seated) => (seated ? dialog.open((close) => <TableDialog onClose={close} />) : serve())}
      />
      <ProblemNote problem={quote.value?.refusal ?? (refusal && new Problem(refusal))} />
      <div class="cart">
        {bill && <h3>{words.ordered}</h3>}
        {bill && <BillLines lines={bill.lines} />}
        {bill && lines.length > 0 && <h3>{words.nextRound}</h3>}
        <ul>
          {lines.map((line, index) => (
            <CartLine key={index} line={line} index={index} />
          ))}
        </ul>
        {!bill && lines.length === 0 && (
          <Empty icon={ShoppingBasket} title={words.emptyCart} hint={words.emptyCartHint} />
        )}
      </div>
      {lines.length > 0 && (
        <div class="cart-tools row">
          <Button
            kind={discount ? "tinted" : "plain"}
            icon={BadgePercent}
            onClick={() => dialog.open((close) => <DiscountDialog onClose={close} />)}
          >
            {t().bill.discount}
          </Button>
          <IconButton icon={Trash2} label={words.clear} onClick={() => changeCart({ lines: [] })} />
        </div>
      )}
      <div class="cart-sums">
        <BillSums order={quote.value?.order} />
      </div>
      <NextStep />
      {dialog.shown}
    </>
  );
}

function NextStep() {
  const { lines, table } = cart.value;
  const order = quote.value?.order;
  const blocked = Boolean(quote.value) && !order;
  if (table && lines.length > 0) {
    return (
      <Button kind="primary" large icon={ChefHat} disabled={blocked} onClick={sendRound}>
        {t().till.sendRound}
      </Button>
    );
  }
  // Pay does not wait for the quote, so that a quick finger is never ignored. The tenders do.
  return (
    <Button kind="primary" large disabled={blocked} onClick={() => checkOut(tableBill.value)}>
      {t().till.pay} {order && money(order.due)}
    </Button>
  );
}
