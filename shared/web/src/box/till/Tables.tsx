import { Armchair, Plus } from "lucide-preact";
import type { Order } from "../../api/box";
import { t } from "../../i18n";
import { go } from "../../lib/route";
import { Button } from "../../ui/Button";
import { Empty, Loading } from "../../ui/Empty";
import { Page } from "../../ui/Page";
import { useDialog } from "../../ui/useDialog";
import { openBills } from "../state/feeds";
import { BillCard } from "./BillCard";
import { checkOut, serve } from "./sale";
import { TableDialog } from "./TableDialog";

function turnTo(bill: Order) {
  serve(bill.table);
  // A counter's bill is open only because it was paid short, so all that is left is to collect.
  if (!bill.table) checkOut(bill);
  go("till");
}

export function Tables() {
  const bills = openBills.value;
  const dialog = useDialog();
  const words = t().tables;
  return (
    <Page
      title={words.heading}
      actions={
        <Button kind="primary" icon={Plus} onClick={() => dialog.open((close) => <TableDialog onClose={close} />)}>
          {words.open}
        </Button>
      }
    >
      {!bills && <Loading />}
      {bills?.length === 0 && <Empty icon={Armchair} title={words.empty} hint={words.emptyHint} />}
      <div class="bill-cards">
        {bills?.map((bill) => (
          <BillCard key={bill.id} order={bill} onClick={() => turnTo(bill)} />
        ))}
      </div>
      {dialog.shown}
    </Page>
  );
}
