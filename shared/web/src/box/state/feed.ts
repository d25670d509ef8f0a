import { computed, signal } from "@preact/signals";
import type { News } from "../../api/box";
import { pause } from "../../lib/time";
import { connection, listen, type Message } from "./stream";

const retryMs = 1000;

const feedsBehind = signal(0);

/** Whether anything on screen may be out of date. */
export const stale = computed(() => connection.value === "lost" || feedsBehind.value > 0);

interface Source<T> {
  load(): Promise<T>;
  /** How news changes what was loaded. News that the load already reflects must do no harm. */
  fold?: { [Topic in keyof News]?: (state: T, data: News[Topic]) => T };
  reloadOn?: (keyof News)[];
}

export interface Feed<T> {
  /** Undefined until loaded. */
  readonly value: T | undefined;
  reload(): void;
  /** Folds in news that came by another way than the stream, such as in the answer to a command. */
  hear(message: Message): void;
}

/** A piece of the box's state, kept current for as long as something on screen reads it. */
export function feed<T>(source: Source<T>): Feed<T> {
  let unlisten: (() => void) | undefined;
  let behind = false;
  let wanted = false;
  /** News that has come since the load in flight began, which its answer may or may not include. */
  let racing: Message[] | undefined;

  const state = signal<T | undefined>(undefined, {
    watched() {
      unlisten = listen(hear);
      void reload();
    },
    unwatched() {
      unlisten?.();
      unlisten = undefined;
      state.value = undefined;
      setBehind(false);
    },
  });

  const watched = () => unlisten !== undefined;

  function setBehind(next: boolean) {
    if (behind !== next) feedsBehind.value = feedsBehind.peek() + (next ? 1 : -1);
    behind = next;
  }

  function fold(before: T, message: Message) {
    if (message.topic === "opened") return before;
    return source.fold?.[message.topic]?.(before, message.data as never) ?? before;
  }

  function hear(message: Message) {
    const shown = state.peek();
    racing?.push(message);
    if (shown !== undefined) state.value = fold(shown, message);
    if (message.topic === "opened" && message.afterLoss) setBehind(shown !== undefined);
    if (message.topic === "opened" || source.reloadOn?.includes(message.topic)) void reload();
  }

  async function reload() {
    wanted = true;
    if (racing) return;
    while (wanted && watched() && connection.peek() === "open") {
      wanted = false;
      racing = [];
      try {
        const loaded = await source.load();
        if (!watched()) break;
        state.value = racing.reduce(fold, loaded);
        if (!racing.some(({ topic }) => topic === "opened")) setBehind(false);
      } catch {
        setBehind(watched());
        wanted = true;
        await pause(retryMs);
      }
    }
    racing = undefined;
  }

  return {
    get value() {
      return state.value;
    },
    reload,
    hear,
  };
}
