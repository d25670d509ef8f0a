import { Minus, Plus } from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Pick } from "../../api/box";
import { named, t } from "../../i18n";
import { IconButton } from "../../ui/Button";
import { Dialog } from "../../ui/Dialog";
import { Form, TextField } from "../../ui/Form";
import { useDialog } from "../../ui/useDialog";
import { menu, money } from "../state/feeds";
import { changeLine, maxQuantity } from "./cart";
import { lineAmount } from "./quote";

interface Props {
  line: Pick;
  index: number;
}

export function CartLine({ line, index }: Props) {
  const item = menu.value?.items.find(({ code }) => code === line.item);
  const name = item ? named(item) : t().till.offMenu;
  const dialog = useDialog();
  const row = useRef<HTMLLIElement>(null);
  // The line that a tap changed is the one to show.
  useLayoutEffect(() => void row.current?.scrollIntoView({ block: "nearest" }), [line.quantity]);

  const count = (by: number) => () => changeLine(index, { quantity: line.quantity + by });
  const edit = () => dialog.open((close) => <LineDialog line={line} index={index} name={name} onClose={close} />);
  return (
    <li class="cart-line" ref={row}>
      <button type="button" class="grow" onClick={edit}>
        <strong>{name}</strong>
        {line.note && <q>{line.note}</q>}
        <span class="soft">
          {money(lineAmount(index))}
          {!line.note && ` · ${t().till.addNote}`}
        </span>
      </button>
      <div class="stepper">
        <IconButton icon={Minus} label={t().till.fewer} onClick={count(-1)} />
        <span>{line.quantity}</span>
        <IconButton icon={Plus} label={t().till.more} disabled={line.quantity >= maxQuantity} onClick={count(1)} />
      </div>
      {dialog.shown}
    </li>
  );
}

function LineDialog({ line, index, name, onClose }: Props & { name: string; onClose(): void }) {
  const words = t().till;
  function save(field: (name: string) => string) {
    onClose();
    changeLine(index, { note: field("note") || undefined, quantity: Number(field("quantity")) });
  }
  return (
    <Dialog title={name} onClose={onClose}>
      <Form verb={t().common.done} onSubmit={save}>
        <TextField
          label={words.note}
          placeholder={words.noteExample}
          name="note"
          defaultValue={line.note}
          maxLength={200}
          autofocus
        />
        <TextField
          label={words.quantity}
          hint={words.quantityHint}
          name="quantity"
          type="number"
          defaultValue={String(line.quantity)}
          min={0}
          max={maxQuantity}
          required
        />
      </Form>
    </Dialog>
  );
}
