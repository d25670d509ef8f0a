import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { t } from "../../../i18n";
import { Button } from "../../../ui/Button";
import { Dialog } from "../../../ui/Dialog";
import { decimal, Keypad, minorUnits, Readout } from "../../../ui/Keypad";
import { menu, money } from "../../state/feeds";

interface Props {
  title: string;
  label: string;
  /** What the button says of an amount. */
  verb?(amount: number): string;
  onDone(amount: number): void;
  onClose(): void;
  /** Quicker answers, above the keypad. */
  children?: ComponentChildren;
}

/** Asks for an amount above nothing, in the store's currency. */
export function AmountDialog({ title, label, verb, onDone, onClose, children }: Props) {
  const typed = useSignal("");
  const digits = menu.value?.digits ?? 0;
  const amount = minorUnits(typed.value, digits);

  function done() {
    if (amount === 0) return;
    onClose();
    onDone(amount);
  }

  return (
    <Dialog title={title} onClose={onClose}>
      {children}
      <Readout label={label}>{typed.value && money(amount)}</Readout>
      <Keypad
        value={typed.value}
        accepts={decimal(digits)}
        onChange={(next) => {
          typed.value = next;
        }}
        onEnter={done}
      />
      <Button kind="primary" large disabled={amount === 0} onClick={done}>
        {amount > 0 && verb ? verb(amount) : t().common.done}
      </Button>
    </Dialog>
  );
}
