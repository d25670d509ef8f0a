import type { Link } from "../../api/box";
import { t } from "../../i18n";
import { formatMoment } from "../../i18n/format";
import { Loading } from "../../ui/Empty";
import { Form, TextField } from "../../ui/Form";
import { Note } from "../../ui/Note";
import { Page, Stats } from "../../ui/Page";
import { attempt } from "../state/attempt";
import { link } from "../state/feeds";

export const linkTones = {
  alone: "neutral",
  joining: "neutral",
  online: "good",
  offline: "neutral",
  refused: "danger",
  diverged: "danger",
} as const satisfies Record<Link["state"], string>;

/** The states that a code can mend. */
const joinable: Link["state"][] = ["alone", "joining", "refused"];

const join = (field: (name: string) => string) =>
  attempt("POST /v1/link", { body: { code: field("code") } }).then(link.reload);

export function HqLink() {
  const words = t().link;
  if (!link.value) return <Loading />;
  const { state, store, url, backlog, last_contact } = link.value;
  return (
    <Page title={words.title} hint={store && `${store} · ${url}`}>
      <Note tone={linkTones[state]}>{words.meanings[state]}</Note>
      {state !== "alone" && (
        <Stats
          stats={[
            [words.backlog, backlog],
            [words.lastContact, last_contact ? formatMoment(last_contact) : t().common.never],
          ]}
        />
      )}
      {joinable.includes(state) && (
        <div class="card">
          <Form verb={words.join} onSubmit={join}>
            <TextField label={words.code} hint={words.codeHint} name="code" required />
          </Form>
        </div>
      )}
    </Page>
  );
}
