import "./Choice.css";
import type { ComponentChildren } from "preact";

interface Props<T> {
  label: string;
  options: { value: T; label: ComponentChildren }[];
  value: T;
  onChange(value: T): void;
  /** Segments share the width, for two or three options. Chips are for any number. */
  look?: "segments" | "chips";
}

/** One of several, chosen by a tap. */
export function Choice<T>({ label, options, value, onChange, look = "segments" }: Props<T>) {
  return (
    <fieldset class={`choice choice-${look}`} aria-label={label}>
      {options.map((option) => (
        <button
          key={option.value}
          type="button"
          aria-pressed={option.value === value}
          onClick={() => onChange(option.value)}
        >
          {option.label}
        </button>
      ))}
    </fieldset>
  );
}
