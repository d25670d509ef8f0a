// The settings in groups, of which the office shows all together and the guide one at a time.

import "./parts.css";
import type { ComponentChildren } from "preact";
import type { Settings } from "../../api/box";
import { language, t } from "../../i18n";
import { distinct } from "../../lib/list";
import { Loading } from "../../ui/Empty";
import { Field, Form, SelectField, TextField } from "../../ui/Form";
import { attempt } from "../state/attempt";
import { settings } from "../state/feeds";

interface Group {
  title(): string;
  fields(initial: Settings): ComponentChildren;
  read(field: (name: keyof Settings) => string): Partial<Settings>;
}

const browserZone = () => Intl.DateTimeFormat().resolvedOptions().timeZone;

export const storeGroup: Group = {
  title: () => t().settings.store,
  read: (field) => ({
    name: field("name"),
    language: field("language") === "en" ? "en" : "zh",
    time_zone: field("time_zone"),
    cut_off: field("cut_off"),
  }),
  fields(saved) {
    const words = t().settings;
    // A new box knows nothing of where it is, and its clock is often on UTC. The owner's browser is a better guess.
    const initial = saved.name
      ? saved
      : { ...saved, time_zone: saved.time_zone || browserZone(), language: language.value };
    const zoneName = (zone: string) => zone.replaceAll("_", " ") || words.boxTimeZone;
    return (
      <>
        <TextField label={words.name} name="name" defaultValue={initial.name} maxLength={60} required />
        <SelectField
          label={words.language}
          name="language"
          initial={initial.language}
          options={[
            ["zh", "中文"],
            ["en", "English"],
          ]}
        />
        <SelectField
          label={words.timeZone}
          hint={words.browserZone(zoneName(browserZone()))}
          name="time_zone"
          initial={initial.time_zone}
          options={distinct([browserZone(), "", initial.time_zone, ...Intl.supportedValuesOf("timeZone")]).map(
            (zone) => [zone, zoneName(zone)],
          )}
        />
        <TextField
          label={words.cutOff}
          hint={words.cutOffHint}
          name="cut_off"
          type="time"
          defaultValue={initial.cut_off}
          required
        />
      </>
    );
  },
};

export const moneyGroup: Group = {
  title: () => t().settings.money,
  read: (field) => ({ currency: field("currency"), tax_added: field("tax_added") === "true" }),
  fields({ currency, tax_added }) {
    const words = t().settings;
    const currencies = new Intl.DisplayNames(t().locale, { type: "currency" });
    return (
      <>
        <SelectField
          label={words.currency}
          hint={words.currencyHint}
          name="currency"
          initial={currency}
          options={distinct([currency, ...Intl.supportedValuesOf("currency")]).map((code) => [
            code,
            `${code} · ${currencies.of(code)}`,
          ])}
        />
        <SelectField
          label={words.tax}
          hint={words.taxHint}
          name="tax_added"
          initial={String(tax_added)}
          options={[
            ["false", words.taxIncluded],
            ["true", words.taxAdded],
          ]}
        />
      </>
    );
  },
};

export const receiptGroup: Group = {
  title: () => t().settings.receipts,
  read: (field) => ({ header: field("header"), footer: field("footer"), fapiao_url: field("fapiao_url") }),
  fields({ header, footer, fapiao_url }) {
    const words = t().settings;
    return (
      <>
        <Field label={words.header} hint={words.headerHint}>
          <textarea class="input" name="header" rows={2} maxLength={200} defaultValue={header} />
        </Field>
        <Field label={words.footer}>
          <textarea class="input" name="footer" rows={2} maxLength={200} defaultValue={footer} />
        </Field>
        <div class="settings-wide">
          <TextField
            label={words.fapiao}
            hint={words.fapiaoHint}
            name="fapiao_url"
            inputMode="url"
            placeholder="https://example.com/fapiao?n={number}"
            defaultValue={fapiao_url}
            maxLength={200}
          />
        </div>
      </>
    );
  },
};

export function SettingsForm({ groups, verb, onSaved }: { groups: Group[]; verb: string; onSaved(): void }) {
  const saved = settings.value;
  if (!saved) return <Loading />;
  const save = (field: (name: string) => string) =>
    attempt("PUT /v1/settings", { body: Object.assign({}, saved, ...groups.map(({ read }) => read(field))) }).then(
      onSaved,
    );
  return (
    <div class="card">
      <Form verb={verb} onSubmit={save}>
        {groups.map(({ title, fields }, index) => (
          <div key={index} class="stack">
            {groups.length > 1 && <h2>{title()}</h2>}
            <div class="settings-fields">{fields(saved)}</div>
          </div>
        ))}
      </Form>
    </div>
  );
}
