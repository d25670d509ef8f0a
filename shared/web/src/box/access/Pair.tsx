import { batch, useSignal } from "@preact/signals";
import { ShieldCheck } from "lucide-preact";
import { useEffect } from "preact/hooks";
import { t } from "../../i18n";
import { go } from "../../lib/route";
import { LinkButton } from "../../ui/Button";
import { Form, TextField } from "../../ui/Form";
import { Gate } from "../../ui/Gate";
import { Note } from "../../ui/Note";
import { attempt } from "../state/attempt";
import { admit, box, ended } from "../state/session";
import { linkCode } from "./linkCode";

async function pair(field: (name: string) => string) {
  const device = await attempt("POST /v1/devices", { body: { code: field("code"), name: field("name") } });
  batch(() => {
    linkCode.value = "";
    admit(device.token);
    go(device.kind); // Each kind has a screen of its name.
  });
}

export function Pair() {
  const words = t().pair;
  const unclaimed = useSignal(false);
  useEffect(() => {
    box.call("GET /v1/setup", {}).then(
      ({ needed }) => {
        unclaimed.value = needed;
      },
      () => {}, // If the box is out of reach, pairing will say so.
    );
  }, [unclaimed]);

  return (
    <Gate title={words.title} hint={words.hint}>
      {unclaimed.value && <Note>{words.unclaimed}</Note>}
      {ended.value === "device" && <Note tone="warning">{words.revoked}</Note>}
      <Form verb={words.verb} onSubmit={pair}>
        <TextField
          label={words.code}
          name="code"
          defaultValue={linkCode.value}
          autocapitalize="characters"
          maxLength={64}
          required
        />
        <TextField label={words.name} placeholder={words.nameExample} name="name" maxLength={40} required />
      </Form>
      <LinkButton icon={ShieldCheck} href="/ca.crt">
        {words.certificate}
      </LinkButton>
      <p class="soft">{words.certificateWhy}</p>
    </Gate>
  );
}
