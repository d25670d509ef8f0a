import type { ComponentChildren } from "preact";
import { t } from "../../../i18n";
import { Dialog } from "../../../ui/Dialog";
import { Form, SuggestedField } from "../../../ui/Form";

interface Props {
  title: string;
  /** What the button says, if not the title. */
  verb?: string;
  reasons: string[];
  disabled?: boolean;
  onConfirm(reason: string): Promise<unknown>;
  onClose(): void;
  children?: ComponentChildren;
}

/** Confirms something that costs the store money, and asks why. */
export function ReasonDialog({ title, verb = title, reasons, disabled, onConfirm, onClose, children }: Props) {
  const words = t().actions;
  return (
    <Dialog title={title} onClose={onClose}>
      <Form
        verb={verb}
        kind="danger"
        disabled={disabled}
        onSubmit={(field) => onConfirm(field("reason")).then(onClose)}
      >
        {children}
        <SuggestedField
          label={words.reason}
          placeholder={words.reasonHint}
          name="reason"
          suggestions={reasons}
          maxLength={200}
          required
        />
      </Form>
    </Dialog>
  );
}
