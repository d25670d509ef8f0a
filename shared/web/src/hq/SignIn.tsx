import { t } from "../i18n";
import { Form, TextField } from "../ui/Form";
import { Gate } from "../ui/Gate";
import { Note } from "../ui/Note";
import { signIn, turnedAway } from "./session";

export function SignIn() {
  const words = t().hq;
  return (
    <Gate title={words.title} hint={words.signInHint}>
      {turnedAway.value && <Note tone="warning">{t().problems.bad_token}</Note>}
      <Form verb={t().signIn.verb} onSubmit={(field) => signIn(field("token"))}>
        <TextField label={words.token} hint={words.tokenHint} name="token" type="password" required />
      </Form>
    </Gate>
  );
}
