import "./Floor.css";
import type { ComponentChildren } from "preact";
import { t } from "../../../i18n";
import { distinct } from "../../../lib/list";
import { Button } from "../../../ui/Button";
import { Dialog } from "../../../ui/Dialog";
import { Form, TextField } from "../../../ui/Form";
import { ProblemNote } from "../../../ui/Note";
import { useAction } from "../../../ui/useAction";
import { openBills, plan } from "../../state/feeds";

/** A table is any label. With no plan most are small numbers, so those are one tap away. */
const usual = Array.from({ length: 20 }, (_, i) => String(i + 1));

interface Props {
  title: string;
  freeOnly?: boolean;
  onChoose(table: string): unknown;
  onClose(): void;
  children?: ComponentChildren;
}

export function TableDialog({ title, freeOnly, onChoose, onClose, children }: Props) {
  const { run, busy, problem } = useAction();
  const seated = new Set(openBills.value?.flatMap(({ table }) => table ?? []));
  const planned = plan.value?.resources.map(({ code }) => code);
  const tables = planned ? distinct([...(planned.length > 0 ? planned : usual), ...seated]) : [];
  const choose = (table: string) => table && run(() => onChoose(table));
  const words = t().tables;
  return (
    <Dialog title={title} onClose={onClose}>
      <div class="table-grid">
        {tables.map((table) => (
          <Button
            key={table}
            large
            kind={seated.has(table) ? "tinted" : "plain"}
            disabled={busy || (freeOnly && seated.has(table))}
            onClick={() => choose(table)}
          >
            {table} {seated.has(table) && <small>{words.seated}</small>}
          </Button>
        ))}
      </div>
      <ProblemNote problem={problem} />
      <Form verb={words.use} disabled={busy} onSubmit={(field) => choose(field("table"))}>
        <TextField label={words.other} placeholder={words.otherExample} name="table" maxLength={40} required />
      </Form>
      {children}
    </Dialog>
  );
}
