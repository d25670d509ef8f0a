import { useSignal } from "@preact/signals";
import type { ComponentChild } from "preact";

type Draw = (close: () => void) => ComponentChild;

/** Holds the one dialog that a component has open. Render `shown`. */
export function useDialog() {
  const draw = useSignal<Draw>();
  const open = (next?: Draw) => {
    draw.value = next;
  };
  return { open, shown: draw.value?.(() => open()) };
}
