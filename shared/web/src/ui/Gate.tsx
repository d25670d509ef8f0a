import "./Gate.css";
import type { ComponentChildren } from "preact";
import { LanguageButton } from "./LanguageButton";
import { Logo } from "./Logo";

/** The frame of every screen that comes before being signed in. */
export function Gate({ title, hint, children }: { title: string; hint: string; children: ComponentChildren }) {
  return (
    <main class="gate">
      <div class="card stack">
        <header class="row">
          <Logo size={48} />
          <LanguageButton />
        </header>
        <div>
          <h1>{title}</h1>
          <p class="gate-hint">{hint}</p>
        </div>
        {children}
      </div>
    </main>
  );
}
