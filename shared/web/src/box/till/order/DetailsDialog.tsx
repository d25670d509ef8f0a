import { useSignal } from "@preact/signals";
import type { Details } from "../../../api/box";
import { t } from "../../../i18n";
import { Choice } from "../../../ui/Choice";
import { Dialog } from "../../../ui/Dialog";
import { Form, SuggestedField, TextField } from "../../../ui/Form";

type Mode = NonNullable<Details["mode"]>;

const modes: Mode[] = ["dine_in", "takeaway", "delivery"];

export function ModeChoice({ value = "dine_in", onChange }: { value?: Mode; onChange(mode: Mode): void }) {
  const words = t().details;
  const options = modes.map((mode) => ({ value: mode, label: words.modes[mode] }));
  return <Choice label={words.mode} options={options} value={value} onChange={onChange} />;
}

interface Props {
  details: Details;
  /** Hears every detail, the table included. */
  onSave(details: Details): unknown;
  onClose(): void;
}

export function DetailsDialog({ details, onSave, onClose }: Props) {
  const mode = useSignal(details.mode);
  const words = t().details;

  async function save(field: (name: string) => string) {
    await onSave({
      table: details.table,
      mode: mode.value,
      covers: Number(field("covers")) || undefined,
      platform: field("platform") || undefined,
      platform_number: field("number") || undefined,
      note: field("note") || undefined,
    });
    onClose();
  }

  return (
    <Dialog title={words.title} onClose={onClose}>
      <Form verb={t().common.done} onSubmit={save}>
        <ModeChoice
          value={mode.value}
          onChange={(next) => {
            mode.value = next;
          }}
        />
        {mode.value === "delivery" ? (
          <>
            <SuggestedField
              label={words.platform}
              name="platform"
              suggestions={words.platforms}
              initial={details.platform}
              maxLength={40}
            />
            <TextField label={words.number} name="number" defaultValue={details.platform_number} maxLength={40} />
          </>
        ) : (
          <TextField
            label={words.covers}
            name="covers"
            type="number"
            inputMode="numeric"
            defaultValue={String(details.covers ?? "")}
            min={0}
            max={999}
          />
        )}
        <TextField label={words.note} name="note" defaultValue={details.note} maxLength={200} />
      </Form>
    </Dialog>
  );
}
