import { batch } from "@preact/signals";
import type { Pick } from "../../api/box";
import { addItem } from "./cart";
import { ring, step } from "./sale";

export function ringUp(pick: Pick) {
  if (step.value.name === "sending") return;
  batch(() => {
    ring();
    addItem(pick.item);
  });
}
