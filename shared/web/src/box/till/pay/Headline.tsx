import "./Headline.css";

/** A figure to be read at arm's length. */
export function Headline({ label, children }: { label: string; children: string }) {
  return (
    <p class="headline">
      {label}
      <output aria-label={label}>{children}</output>
    </p>
  );
}
