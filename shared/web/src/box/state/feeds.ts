// What more than one screen shows.

import { formatMoney } from "../../i18n/format";
import { upsert, without } from "../../lib/list";
import { feed } from "./feed";
import { box } from "./session";

export const settings = feed({ load: () => box.call("GET /v1/settings", {}), fold: { settings: (_, next) => next } });

export const menu = feed({ load: () => box.call("GET /v1/menu", {}), reloadOn: ["menu", "settings"] });

export const rules = feed({ load: () => box.call("GET /v1/rules", {}), fold: { rules: (_, next) => next } });

export const plan = feed({ load: () => box.call("GET /v1/resources", {}), fold: { floor: (_, next) => next } });

export const staff = feed({ load: async () => (await box.call("GET /v1/staff", {})).staff });

export const printers = feed({ load: () => box.call("GET /v1/printers", {}), fold: { printers: (_, next) => next } });

export const link = feed({ load: () => box.call("GET /v1/link", {}), fold: { link: (_, next) => next } });

export const openBills = feed({
  load: async () => (await box.call("GET /v1/orders", { query: { status: "open" } })).orders,
  fold: { order: (bills, order) => (order.status === "open" ? upsert(bills, order) : without(bills, order.id)) },
});

/** Writes an amount in the store's currency. One that is not known yet is a dash. */
export const money = (amount?: number) => (amount === undefined || !menu.value ? "—" : formatMoney(amount, menu.value));
