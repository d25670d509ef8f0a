// These change the terms of the next payment. That asks the box again, which closes them.

import { useSignal } from "@preact/signals";
import type { Quote } from "../../../api/box";
import { t } from "../../../i18n";
import { Button } from "../../../ui/Button";
import { Dialog } from "../../../ui/Dialog";
import { Stepper } from "../../../ui/Stepper";
import { useDialog } from "../../../ui/useDialog";
import { money } from "../../state/feeds";
import { changeTerms } from "../sale";
import { AmountDialog } from "./AmountDialog";

const usualShares = [2, 3, 4, 5, 6];
const maxShares = 99;

const divide = (shares?: number, part?: number) => changeTerms({ shares, part, write_off: undefined });

export function SplitDialog({ split, onClose }: { split: boolean; onClose(): void }) {
  const shares = useSignal(usualShares.length + 2);
  const next = useDialog();
  const words = t().tender;
  const byAmount = () =>
    next.open(() => (
      <AmountDialog
        title={words.byAmount}
        label={words.part}
        onDone={(part) => divide(undefined, part)}
        onClose={onClose}
      />
    ));
  return (
    next.shown ?? (
      <Dialog title={words.split} onClose={onClose}>
        <strong>{words.equalShares}</strong>
        <div class="tender-notes row">
          {usualShares.map((count) => (
            <Button key={count} kind="tinted" large onClick={() => divide(count)}>
              {count}
            </Button>
          ))}
        </div>
        <div class="tender-notes row">
          <Stepper
            value={shares.value}
            min={2}
            max={maxShares}
            onChange={(count) => {
              shares.value = count;
            }}
          />
          <Button onClick={() => divide(shares.value)}>{words.shares(shares.value)}</Button>
        </div>
        <Button large onClick={byAmount}>
          {words.byAmount}
        </Button>
        <p class="soft">{words.byAmountHint}</p>
        {split && <Button onClick={() => divide()}>{words.noSplit}</Button>}
      </Dialog>
    )
  );
}

export function WriteOffDialog({ order, onClose }: { order: Quote; onClose(): void }) {
  const words = t().tender;
  return (
    <Dialog title={words.writeOff} onClose={onClose}>
      <p class="soft">{words.writeOffHint}</p>
      {order.asking.write_offs.map(({ amount, due }) => (
        <Button key={amount} kind="tinted" large onClick={() => changeTerms({ write_off: amount })}>
          {words.letOff(money(amount), money(due))}
        </Button>
      ))}
      {order.next.write_off && (
        <Button onClick={() => changeTerms({ write_off: undefined })}>{words.noWriteOff}</Button>
      )}
    </Dialog>
  );
}
