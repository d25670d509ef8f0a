// The owner's tenders that need more than one tap.

import { useSignal } from "@preact/signals";
import { t } from "../../../i18n";
import { Dialog } from "../../../ui/Dialog";
import { Form, TextField } from "../../../ui/Form";
import { Note } from "../../../ui/Note";
import { Stepper } from "../../../ui/Stepper";
import { money } from "../../state/feeds";

interface Props {
  title: string;
  onClose(): void;
}

/** It asks for no name: a payment is journalled for ever, and a guest's name must not be. */
export function AccountDialog({ title, amount, onTake, onClose }: Props & { amount: number; onTake(): void }) {
  const words = t().tender;
  return (
    <Dialog title={title} onClose={onClose}>
      <Form verb={words.charge(money(amount))} onSubmit={onTake}>
        <p>{words.chargeHint}</p>
      </Form>
    </Dialog>
  );
}

interface VoucherProps extends Props {
  /** The face value of one voucher, of two, and so on. */
  values: number[];
  due: number;
  onTake(amount: number, reference: string): void;
}

export function VoucherDialog({ title, values, due, onTake, onClose }: VoucherProps) {
  const count = useSignal(1);
  const amount = values[count.value - 1] ?? 0;
  const words = t().tender;
  return (
    <Dialog title={title} onClose={onClose}>
      <Form verb={words.take(money(amount))} onSubmit={(field) => onTake(amount, field("codes"))}>
        <div class="row">
          <strong class="grow">{words.vouchers}</strong>
          <Stepper
            value={count.value}
            min={1}
            max={values.length}
            onChange={(next) => {
              count.value = next;
            }}
          />
        </div>
        {amount > due && <Note tone="warning">{words.noChange(money(due))}</Note>}
        <TextField label={words.voucherCodes} name="codes" maxLength={64} />
      </Form>
    </Dialog>
  );
}
