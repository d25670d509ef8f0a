import { useSignal } from "@preact/signals";
import type { Discount } from "../../../api/box";
import { t } from "../../../i18n";
import { Button } from "../../../ui/Button";
import { Choice } from "../../../ui/Choice";
import { Dialog } from "../../../ui/Dialog";
import { decimal, Keypad, minorUnits, Readout } from "../../../ui/Keypad";
import { ProblemNote } from "../../../ui/Note";
import { useAction } from "../../../ui/useAction";
import { menu, money } from "../../state/feeds";

const usualPercents = [5, 10, 12, 20];

interface Props {
  title: string;
  present?: Discount;
  /** Hears nothing if the discount is to be removed. */
  onApply(discount?: Discount): unknown;
  onClose(): void;
}

export function DiscountDialog({ title, present, onApply, onClose }: Props) {
  const byPercent = useSignal(true);
  const typed = useSignal("");
  const { run, busy, problem } = useAction();
  const words = t().discount;
  const digits = menu.value?.digits ?? 0;
  const percent = words.read(typed.value);
  const amount = minorUnits(typed.value, digits);
  const ready = /\d/.test(typed.value);

  const give = (discount?: Discount) =>
    run(async () => {
      await onApply(discount);
      onClose();
    });
  const apply = () => ready && give(byPercent.value ? { percent } : { amount });

  return (
    <Dialog title={title} onClose={onClose}>
      <Choice
        label={t().bill.discount}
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
      {byPercent.value && (
        <div class="tender-notes row">
          {usualPercents.map((usual) => (
            <Button key={usual} kind="tinted" disabled={busy} onClick={() => give({ percent: usual })}>
              {words.rate(usual)}
            </Button>
          ))}
        </div>
      )}
      <Readout label={byPercent.value ? words.askRate : words.takeOff}>
        {ready ? (byPercent.value ? words.spell(percent) : money(amount)) : ""}
      </Readout>
      <Keypad
        value={typed.value}
        accepts={byPercent.value ? words.accepts : decimal(digits)}
        onChange={(next) => {
          typed.value = next;
        }}
        onEnter={apply}
      />
      <ProblemNote problem={problem} />
      <div class="actions">
        {present && (
          <Button large disabled={busy} onClick={() => give()}>
            {words.none}
          </Button>
        )}
        <Button kind="primary" large disabled={busy || !ready} onClick={apply}>
          {words.apply}
        </Button>
      </div>
    </Dialog>
  );
}
