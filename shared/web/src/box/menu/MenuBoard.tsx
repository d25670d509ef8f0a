import "./MenuBoard.css";
import { batch, useComputed, useSignal } from "@preact/signals";
import { BookOpen, Search, SearchX } from "lucide-preact";
import type { Item } from "../../api/box";
import { named, t } from "../../i18n";
import { href } from "../../lib/route";
import { LinkButton } from "../../ui/Button";
import { Choice } from "../../ui/Choice";
import { Empty, Loading } from "../../ui/Empty";
import { menu, money, settings } from "../state/feeds";
import { may } from "../state/session";
import { cart } from "../till/cart";
import { ringUp } from "../till/ringUp";

/** Hues that stay apart when they are neighbours. Categories take them in turn. */
const hues = [75, 30, 150, 300, 235, 110, 350, 195];

const matches = (item: Item, sought: string) =>
  [item.code, item.name, item.name_en].some((text) => text?.toLowerCase().includes(sought));

export function MenuBoard() {
  const search = useSignal("");
  const chosen = useSignal("");
  const items = menu.value?.items;
  if (!items) return <Loading />;
  if (items.length === 0) return <NoMenu />;

  const categories = new Map(items.flatMap(({ category, category_en }) => (category ? [[category, category_en]] : [])));
  const order = [...categories.keys()];
  const sought = search.value.trim().toLowerCase();
  const category = !sought && categories.has(chosen.value) ? chosen.value : "";
  const shown = items.filter((item) => (category ? item.category === category : matches(item, sought)));

  return (
    <section class="menu-board">
      <header class="row">
        <h1 class="grow">{settings.value?.name || t().till.title}</h1>
        <label class="search input row">
          <Search size={20} />
          <input
            type="search"
            aria-label={t().till.search}
            placeholder={t().till.search}
            value={search.value}
            onInput={({ currentTarget }) => {
              search.value = currentTarget.value;
            }}
            onKeyDown={({ key, isComposing }) => {
              const item = shown.find(({ code }) => code.toLowerCase() === sought) ?? shown[0];
              if (key !== "Enter" || isComposing || !sought || !item) return;
              ringUp({ item: item.code, quantity: 1 });
              search.value = "";
            }}
          />
        </label>
      </header>
      {categories.size > 0 && (
        <Choice
          look="chips"
          label={t().menu.category}
          options={[
            { value: "", label: t().common.all },
            ...[...categories].map(([name, name_en]) => ({ value: name, label: named({ name, name_en }) })),
          ]}
          value={category}
          onChange={(next) => {
            chosen.value = next;
            search.value = "";
          }}
        />
      )}
      {shown.length === 0 ? (
        <Empty icon={SearchX} title={t().till.noMatch} hint={t().till.noMatchHint} />
      ) : (
        <div class="tiles" key={category}>
          {shown.map((item) => (
            <Tile key={item.code} item={item} hue={hues.at(order.indexOf(item.category ?? "") % hues.length)} />
          ))}
        </div>
      )}
    </section>
  );
}

/** A tile watches its own count, so that a tap redraws one tile and not the menu. */
function Tile({ item, hue }: { item: Item; hue?: number }) {
  const count = useComputed(() =>
    cart.value.lines.reduce((sum, line) => sum + (line.item === item.code ? line.quantity : 0), 0),
  ).value;
  return (
    <button
      type="button"
      class="tile"
      style={{ "--hue": hue }}
      onClick={() => ringUp({ item: item.code, quantity: 1 })}
    >
      <strong>{named(item)}</strong>
      <span>{money(item.price)}</span>
      {count > 0 && <b class="tile-count">{count}</b>}
    </button>
  );
}

function NoMenu() {
  return (
    <Empty icon={BookOpen} title={t().menu.empty} hint={t().till.noMenuHint}>
      {may("menu.edit") && (
        <LinkButton kind="primary" href={href("office/menu")}>
          {t().menu.import}
        </LinkButton>
      )}
    </Empty>
  );
}
