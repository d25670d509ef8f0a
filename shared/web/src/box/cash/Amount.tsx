import { type Currency, formatMoney } from "../../i18n/format";
import { decimal, Keypad, minorUnits, Readout } from "../../ui/Keypad";

interface Props {
  label: string;
  currency: Currency;
  typed: string;
  onChange(typed: string): void;
}

/** An amount being typed, within a Form, which Enter submits. */
export function Amount({ label, currency, typed, onChange }: Props) {
  return (
    <>
      <Readout label={label}>{formatMoney(minorUnits(typed, currency.digits), currency)}</Readout>
      <Keypad
        value={typed}
        accepts={decimal(currency.digits)}
        onChange={onChange}
        onEnter={() => document.querySelector<HTMLButtonElement>("dialog:modal [type=submit]")?.click()}
      />
    </>
  );
}
