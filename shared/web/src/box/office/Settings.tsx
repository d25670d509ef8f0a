import type { Settings as Values } from "../../api/box";
import { language, t } from "../../i18n";
import { distinct } from "../../lib/list";
import { go } from "../../lib/route";
import { Loading } from "../../ui/Empty";
import { Field, Form, SelectField, TextField } from "../../ui/Form";
import { Page } from "../../ui/Page";
import { toast } from "../../ui/Toasts";
import { attempt } from "../state/attempt";
import { menu, settings } from "../state/feeds";

export function Settings() {
  const [saved, items] = [settings.value, menu.value?.items];
  return (
    <Page title={t().settings.title}>
      {saved && items ? <SettingsForm saved={saved} firstRun={items.length === 0} /> : <Loading />}
    </Page>
  );
}

/** A new box knows nothing of where it is, and its clock is often on UTC. The owner's browser is a better guess. */
const guesses = () => ({ time_zone: Intl.DateTimeFormat().resolvedOptions().timeZone, language: language.value });

function SettingsForm({ saved, firstRun }: { saved: Values; firstRun: boolean }) {
  const words = t().settings;
  const initial = firstRun && !saved.name ? { ...saved, ...guesses() } : saved;
  const currencies = new Intl.DisplayNames(t().locale, { type: "currency" });

  async function save(field: (name: keyof Values) => string) {
    await attempt("PUT /v1/settings", {
      body: {
        ...saved,
        name: field("name"),
        time_zone: field("time_zone"),
        cut_off: field("cut_off"),
        currency: field("currency"),
        tax_added: field("tax_added") === "true",
        language: field("language") === "en" ? "en" : "zh",
        footer: field("footer"),
      },
    });
    toast("good", () => t().common.saved);
    if (firstRun) go("office/menu");
  }

  return (
    <div class="card">
      <Form verb={firstRun ? words.saveAndGoOn : t().common.save} onSubmit={save}>
        <TextField label={words.name} name="name" defaultValue={initial.name} maxLength={60} required />
        <div class="fields">
          <SelectField
            label={words.currency}
            name="currency"
            initial={initial.currency}
            options={distinct([initial.currency, ...Intl.supportedValuesOf("currency")]).map((code) => [
              code,
              `${code} · ${currencies.of(code)}`,
            ])}
          />
          <SelectField
            label={words.tax}
            name="tax_added"
            initial={String(initial.tax_added)}
            options={[
              ["false", words.taxIncluded],
              ["true", words.taxAdded],
            ]}
          />
          <SelectField
            label={words.timeZone}
            name="time_zone"
            initial={initial.time_zone}
            options={distinct(["", initial.time_zone, ...Intl.supportedValuesOf("timeZone")]).map((zone) => [
              zone,
              zone.replaceAll("_", " ") || words.boxTimeZone,
            ])}
          />
          <TextField
            label={words.cutOff}
            hint={words.cutOffHint}
            name="cut_off"
            type="time"
            defaultValue={initial.cut_off}
            required
          />
          <SelectField
            label={words.language}
            name="language"
            initial={initial.language}
            options={[
              ["zh", "中文"],
              ["en", "English"],
            ]}
          />
        </div>
        <Field label={words.footer}>
          <textarea class="input" name="footer" rows={3} maxLength={200} defaultValue={initial.footer} />
        </Field>
      </Form>
    </div>
  );
}
