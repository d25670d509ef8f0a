import { t } from "../../i18n";
import { TextField } from "../../ui/Form";

export function PinField({ optional = false }) {
  return (
    <TextField
      label={t().access.pin}
      hint={optional ? t().access.pinKept : t().access.pinRule}
      title={t().access.pinRule}
      name="pin"
      type="password"
      inputMode="numeric"
      autocomplete="new-password"
      pattern="[0-9]{4,12}"
      required={!optional}
    />
  );
}
