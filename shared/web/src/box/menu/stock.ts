import { computed } from "@preact/signals";
import type { Answer, Item } from "../../api/box";
import { t } from "../../i18n";
import { usePoll } from "../shell/usePoll";
import { feed } from "../state/feed";
import { box } from "../state/session";
import type { Option } from "./items";

type Level = Answer<"GET /v1/stock">["items"][number];
export type Limit = NonNullable<Level["limit"]>;

declare module "../../api/box" {
  interface News {
    stock: Level;
  }
}

export const levels = feed({
  load: async () => (await box.call("GET /v1/stock", {})).items,
  fold: { stock: (all, level) => [...all.filter(({ item }) => item !== level.item), level] },
});

/** By the item's code. */
export const limits = computed(
  () => new Map(levels.value?.flatMap(({ item, limit }) => (limit ? [[item, limit] as const] : []))),
);

/** The cut-off resets limits with no command, and so with no news. */
export const useDailyReset = () => usePoll(levels, 60_000);

const remaining = (code?: string) => limits.value.get(code ?? "")?.remaining ?? Number.POSITIVE_INFINITY;

export const isGone = ({ item }: Option) => remaining(item) < 1;

/** How much of an item can be ordered, going by its parts too. This only decides what to show. The box enforces. */
export function left({ code, parts = [], modifiers = [] }: Item) {
  if (modifiers.some(({ min, options }) => min > 0 && options.every(isGone))) return 0;
  // In thousandths, since 0.3 / 0.1 is just short of 3.
  const portions = parts.map((part) => Math.round(remaining(part.item) * 1000) / Math.round(part.quantity * 1000));
  return Math.min(remaining(code), ...portions.map(Math.floor));
}

export const leftLabel = (count: number, { unit }: Item) =>
  count > 0 ? t().soldOut.left(count, unit) : t().soldOut.gone;
