import "./TenderPanel.css";
import { useSignal } from "@preact/signals";
import { ArrowLeft } from "lucide-preact";
import type { Order } from "../../api/box";
import { t } from "../../i18n";
import { type Currency, formatMoney } from "../../i18n/format";
import { Button, IconButton } from "../../ui/Button";
import { Loading } from "../../ui/Empty";
import { decimal, Keypad, minorUnits, Readout } from "../../ui/Keypad";
import { Note, ProblemNote } from "../../ui/Note";
import { menu, money } from "../state/feeds";
import { guest } from "./guest";
import { Headline } from "./Headline";
import { roundSums } from "./notes";
import { quote } from "./quote";
import { ring, tender } from "./sale";

export function TenderPanel({ bill, repriced }: { bill?: Order; repriced?: boolean }) {
  const order = bill ?? quote.value?.order;
  const refusal = bill ? undefined : quote.value?.refusal;
  return (
    <>
      <header class="row">
        <IconButton icon={ArrowLeft} label={t().common.back} onClick={() => ring()} />
        <h2>{bill ? guest(bill) : t().till.counter}</h2>
      </header>
      {repriced && <Note tone="warning">{t().tender.repriced}</Note>}
      <ProblemNote problem={refusal} />
      {order && menu.value ? (
        <Cash due={order.due} currency={menu.value} />
      ) : (
        !refusal && <Loading label={t().tender.pricing} />
      )}
    </>
  );
}

function Cash({ due, currency }: { due: number; currency: Currency }) {
  const typed = useSignal("");
  const amount = minorUnits(typed.value, currency.digits);
  const enough = typed.value !== "" && amount >= due;
  const words = t().tender;
  return (
    <>
      <div class="tender-due grow">
        <Headline label={t().bill.due}>{money(due)}</Headline>
      </div>
      <Button kind="primary" large onClick={() => tender(due)}>
        {words.exact}
      </Button>
      <div class="tender-notes row">
        {roundSums(due, currency.digits).map((sum) => (
          <Button key={sum} kind="tinted" large onClick={() => tender(sum)}>
            {formatMoney(sum, currency, { trailingZeroDisplay: "stripIfInteger" })}
          </Button>
        ))}
      </div>
      <Readout label={words.other}>{typed.value}</Readout>
      <Keypad
        value={typed.value}
        accepts={decimal(currency.digits)}
        onChange={(next) => {
          typed.value = next;
        }}
        onEnter={() => enough && tender(amount)}
      />
      <Button kind={enough ? "primary" : "plain"} large disabled={!enough} onClick={() => tender(amount)}>
        {words.take} {enough && money(amount)}
      </Button>
    </>
  );
}
