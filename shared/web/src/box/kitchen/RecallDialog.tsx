import { Undo2 } from "lucide-preact";
import type { Ticket } from "../../api/box";
import { named, t } from "../../i18n";
import { Button } from "../../ui/Button";
import { Dialog } from "../../ui/Dialog";
import { ProblemNote } from "../../ui/Note";
import { useAction } from "../../ui/useAction";
import { command, deliver } from "../state/outbox";
import { byOrder, type Round } from "./board";
import { amountOf } from "./Dishes";
import { recipient } from "./recipient";

const listed = 30;

interface Props {
  /** Those that have left this view. */
  tickets: Ticket[];
  atPass: boolean;
  onClose(): void;
}

const madeAt = ({ made_at = "" }: Ticket) => Date.parse(made_at);

export function RecallDialog({ tickets, atPass, onClose }: Props) {
  const { run, busy, problem } = useAction();
  const words = t().kitchen;
  const latest = [...tickets].sort((a, b) => madeAt(b) - madeAt(a));
  const gone = (atPass ? byOrder(latest) : latest.map((ticket): Round => [ticket])).slice(0, listed);
  const recall = (round: Round) =>
    atPass
      ? deliver(command("POST /v1/kitchen/pass/recall", { body: { tickets: round.map(({ id }) => id) } }))
      : deliver(command("POST /v1/kitchen/tickets/{id}/recall", { path: { id: round[0].id } }));
  return (
    <Dialog title={words.recall} onClose={onClose}>
      <p class="soft">{gone.length ? words.recallHint : words.recallNone}</p>
      <ProblemNote problem={problem} />
      <ul class="stack">
        {gone.map((round) => (
          <li key={round[0].id} class="row">
            <div class="grow">
              <h2>{recipient(round[0])}</h2>
              {round
                .flatMap(({ lines }) => lines)
                .map((dish) => `${named(dish)} ×${amountOf(dish)}`)
                .join(t().common.comma)}
            </div>
            <Button kind="tinted" icon={Undo2} disabled={busy} onClick={() => run(() => recall(round).then(onClose))}>
              {words.bringBack}
            </Button>
          </li>
        ))}
      </ul>
    </Dialog>
  );
}
