import "./TableDialog.css";
import { t } from "../../i18n";
import { distinct } from "../../lib/list";
import { go } from "../../lib/route";
import { Button } from "../../ui/Button";
import { Dialog } from "../../ui/Dialog";
import { Form, TextField } from "../../ui/Form";
import { money, openBills } from "../state/feeds";
import { serve } from "./sale";

/** A table is any label. Most are small numbers, so those are one tap away. */
const usual = Array.from({ length: 20 }, (_, i) => String(i + 1));

export function TableDialog({ onClose }: { onClose(): void }) {
  const bills = new Map(openBills.value?.flatMap((bill) => (bill.table ? [[bill.table, bill]] : [])));
  function choose(table: string) {
    serve(table || undefined);
    onClose();
    go("till");
  }
  return (
    <Dialog title={t().tables.choose} onClose={onClose}>
      <div class="table-grid">
        {distinct([...usual, ...bills.keys()]).map((table) => (
          <Button key={table} large kind={bills.has(table) ? "tinted" : "plain"} onClick={() => choose(table)}>
            {table} {bills.has(table) && <small>{money(bills.get(table)?.due)}</small>}
          </Button>
        ))}
      </div>
      <Form verb={t().tables.use} onSubmit={(field) => choose(field("table"))}>
        <TextField
          label={t().tables.other}
          placeholder={t().tables.otherExample}
          name="table"
          maxLength={40}
          required
        />
      </Form>
    </Dialog>
  );
}
