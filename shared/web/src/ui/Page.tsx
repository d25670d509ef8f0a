import "./Page.css";
import type { ComponentChildren } from "preact";

interface Props {
  title: string;
  hint?: string;
  actions?: ComponentChildren;
  children: ComponentChildren;
}

/** A heading with its actions, above content that scrolls. */
export function Page({ title, hint, actions, children }: Props) {
  return (
    <section class="page stack">
      <header>
        <div>
          <h1>{title}</h1>
          {hint && <p class="soft">{hint}</p>}
        </div>
        <div class="row">{actions}</div>
      </header>
      {children}
    </section>
  );
}

/** Headline figures, side by side. */
export function Stats({ stats }: { stats: [label: string, value: ComponentChildren][] }) {
  return (
    <dl class="stats">
      {stats.map(([label, value]) => (
        <div key={label} class="card">
          <dt class="soft">{label}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}
