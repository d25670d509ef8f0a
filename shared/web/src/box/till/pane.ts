import { stored } from "../../lib/stored";

/** Which half of the till a phone shows. A tablet shows both. */
export const pane = stored<"menu" | "order">(sessionStorage, "pane", "menu");

export const show = (next: typeof pane.value) => () => {
  pane.value = next;
};
