import "@fontsource-variable/inter/wght.css";
import "./tokens.css";
import "./base.css";
import { effect } from "@preact/signals";
import { type ComponentChild, render } from "preact";
import { t } from "../i18n";

export function mount(page: ComponentChild) {
  effect(() => {
    document.documentElement.lang = t().locale;
  });
  render(page, document.body);
}
