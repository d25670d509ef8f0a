import { type Signal, signal } from "@preact/signals";

/** Reads JSON from a storage. What is missing or damaged is undefined. */
export function read<T>(storage: Storage, key: string): T | undefined {
  try {
    return JSON.parse(storage.getItem(key) ?? "") ?? undefined;
  } catch {
    return undefined;
  }
}

/** A signal that outlives a reload: for this tab in sessionStorage, and in step across tabs in localStorage. */
export function stored<T>(storage: Storage, name: string, fallback: T): Signal<T> {
  const key = `tillbox.${name}`;
  const state = signal(read<T>(storage, key) ?? fallback);
  let known = state.peek();
  state.subscribe((value) => {
    // Writing back what was only just read could undo another tab's later change.
    if (value !== known) storage.setItem(key, JSON.stringify(value ?? null));
    known = value;
  });
  addEventListener("storage", (event) => {
    if (event.storageArea !== storage || event.key !== key) return;
    known = read<T>(storage, key) ?? fallback;
    state.value = known;
  });
  return state;
}
