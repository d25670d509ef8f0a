import { useSignal } from "@preact/signals";
import { t } from "../../i18n";
import { Dialog } from "../../ui/Dialog";
import { Form, TextField } from "../../ui/Form";
import { attempt } from "../state/attempt";

export function TokenDialog({ onMade, onClose }: { onMade(): void; onClose(): void }) {
  const token = useSignal("");
  const words = t().devices;
  async function create(field: (name: string) => string) {
    token.value = (await attempt("POST /v1/tokens", { body: { name: field("name") } })).token;
    onMade();
  }
  return (
    <Dialog title={words.newToken} onClose={onClose}>
      {token.value ? (
        <TextField
          label={words.kinds.program}
          hint={words.tokenOnce}
          value={token.value}
          readOnly
          onFocus={({ currentTarget }) => currentTarget.select()}
        />
      ) : (
        <Form verb={words.createToken} onSubmit={create}>
          <TextField label={words.name} hint={words.tokenHint} name="name" maxLength={40} required autofocus />
        </Form>
      )}
    </Dialog>
  );
}
