import "./InviteDialog.css";
import { useSignal } from "@preact/signals";
import { ChefHat, Store } from "lucide-preact";
import type { Answer } from "../../api/box";
import { t } from "../../i18n";
import { formatTime } from "../../i18n/format";
import { href } from "../../lib/route";
import { Button } from "../../ui/Button";
import { Dialog } from "../../ui/Dialog";
import { ProblemNote } from "../../ui/Note";
import { Qr } from "../../ui/Qr";
import { useAction } from "../../ui/useAction";
import { attempt } from "../state/attempt";

type Invitation = Answer<"POST /v1/pairings">;

export function InviteDialog({ onClose }: { onClose(): void }) {
  const invitation = useSignal<Invitation>();
  const { run, problem } = useAction();
  const words = t().devices;
  const invite = (kind: "till" | "kitchen") => () =>
    run(async () => {
      invitation.value = await attempt("POST /v1/pairings", { body: { kind } });
    });
  return (
    <Dialog title={words.pair} onClose={onClose}>
      {invitation.value ? (
        <Code {...invitation.value} />
      ) : (
        <>
          <p class="soft">{words.kindHint}</p>
          <Button large icon={Store} onClick={invite("till")}>
            {words.kinds.till}
          </Button>
          <Button large icon={ChefHat} onClick={invite("kitchen")}>
            {words.kinds.kitchen}
          </Button>
          <ProblemNote problem={problem} />
        </>
      )}
    </Dialog>
  );
}

function Code({ code, url, expires_at }: Invitation) {
  const words = t().devices;
  return (
    <div class="invitation stack">
      <p>{words.scan(url)}</p>
      <Qr text={`${url}/${href("pair")}?code=${code}`} label={words.qr} />
      <output aria-label={t().pair.code}>{code.replace(/^.{4}/, "$&-")}</output>
      <p class="soft">{words.expires(formatTime(expires_at))}</p>
    </div>
  );
}
