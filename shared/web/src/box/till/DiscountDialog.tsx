import { useSignal } from "@preact/signals";
import type { Cart } from "../../api/box";
import { t } from "../../i18n";
import { Button } from "../../ui/Button";
import { Choice } from "../../ui/Choice";
import { Dialog } from "../../ui/Dialog";
import { decimal, Keypad, minorUnits, Readout } from "../../ui/Keypad";
import { menu, money } from "../state/feeds";
import { changeCart, tableBill } from "./cart";

const percentage = /^(100|\d{0,2}(\.\d{0,2})?)$/;

export function DiscountDialog({ onClose }: { onClose(): void }) {
  const byPercent = useSignal(true);
  const typed = useSignal("");
  const digits = menu.value?.digits ?? 0;
  const percent = Number(`0${typed.value}`);
  const amount = minorUnits(typed.value, digits);
  const words = t().discount;

  function give(discount: Cart["discount"]) {
    changeCart({ discount });
    onClose();
  }
  const apply = () => give(byPercent.value ? { percent } : { amount });

  return (
    <Dialog title={words.title} onClose={onClose}>
      <Choice
        label={words.title}
        options={[
          { value: true, label: words.percent },
          { value: false, label: words.amount },
        ]}
        value={byPercent.value}
        onChange={(next) => {
          byPercent.value = next;
          typed.value = "";
        }}
      />
      <Readout label={words.takeOff}>{byPercent.value ? words.percentOff(percent) : money(amount)}</Readout>
      <Keypad
        value={typed.value}
        accepts={byPercent.value ? percentage : decimal(digits)}
        onChange={(next) => {
          typed.value = next;
        }}
        onEnter={apply}
      />
      <Button kind="primary" large disabled={!typed.value} onClick={apply}>
        {words.apply}
      </Button>
      {/* A bill keeps the discount that it has unless it is sent an empty one. */}
      <Button onClick={() => give(tableBill.value?.discount && {})}>{words.none}</Button>
    </Dialog>
  );
}
