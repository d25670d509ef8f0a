import "./Till.css";
import { useSignalEffect } from "@preact/signals";
import { t } from "../../i18n";
import { Button } from "../../ui/Button";
import { Loading } from "../../ui/Empty";
import { MenuBoard } from "../menu/MenuBoard";
import { overdue } from "../state/outbox";
import { CartPanel } from "./CartPanel";
import { PaidPanel } from "./PaidPanel";
import { askForQuote } from "./quote";
import { setAside, step } from "./sale";
import { TenderPanel } from "./TenderPanel";

export function Till() {
  useSignalEffect(() => void askForQuote());
  return (
    <div class="till">
      <MenuBoard />
      <aside class="sale" aria-label={t().till.sale}>
        <Panel />
      </aside>
    </div>
  );
}

function Panel() {
  const now = step.value;
  switch (now.name) {
    case "ringing":
      return <CartPanel refusal={now.refusal} />;
    case "tendering":
      return <TenderPanel bill={now.bill} repriced={now.repriced} />;
    case "sending":
      return <SendingPanel slow={overdue.value.some(({ key }) => key === now.command.key)} />;
    case "paid":
      return <PaidPanel order={now.order} />;
  }
}

function SendingPanel({ slow }: { slow: boolean }) {
  return (
    <>
      <Loading label={slow ? t().till.stillSending : t().till.sending} />
      {slow && (
        <Button large onClick={setAside}>
          {t().till.nextSale}
        </Button>
      )}
    </>
  );
}
