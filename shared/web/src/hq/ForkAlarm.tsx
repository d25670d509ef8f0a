import { t } from "../i18n";
import { formatMoment } from "../i18n/format";
import { Button } from "../ui/Button";
import { Note, ProblemNote } from "../ui/Note";
import { useAction } from "../ui/useAction";
import { hq } from "./session";

/** Says that a store's journal has forked, until someone has looked into it. The next refresh then takes it away. */
export function ForkAlarm({ store, at }: { store: string; at: string }) {
  const { run, busy, problem } = useAction();
  const words = t().hq;
  return (
    <>
      <Note tone="danger">
        <div class="fork-alarm">
          <p class="grow">{words.forkedHint(store, formatMoment(at))}</p>
          <Button disabled={busy} onClick={() => run(() => hq.call("DELETE /v1/forks", { query: { store } }))}>
            {words.checked}
          </Button>
        </div>
      </Note>
      <ProblemNote problem={problem} />
    </>
  );
}
