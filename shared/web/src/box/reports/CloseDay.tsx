import { CalendarCheck } from "lucide-preact";
import { useState } from "preact/hooks";
import { t } from "../../i18n";
import { Button } from "../../ui/Button";
import { Dialog } from "../../ui/Dialog";
import { Form } from "../../ui/Form";
import { Note } from "../../ui/Note";
import { toast } from "../../ui/Toasts";
import { attempt } from "../state/attempt";
import { openBills } from "../state/feeds";
import { drawerNames, drawers } from "./books";

function CloseDayDialog({ onClosed, onClose }: { onClosed?(number: string): void; onClose(): void }) {
  const words = t().day;
  const uncounted = drawers.value?.shifts.map(({ drawer }) => drawer) ?? [];
  const open = openBills.value?.length ?? 0;

  // Not through the outbox: sent hours later, it would close a day that nobody meant to.
  async function close() {
    const { number } = await attempt("POST /v1/reports/z", {});
    toast("good", () => t().day.closed(number));
    onClose();
    onClosed?.(number);
  }

  return (
    <Dialog title={words.close} onClose={onClose}>
      <Form verb={words.close} onSubmit={close}>
        <p>{words.closeHint}</p>
        {uncounted.length > 0 && <Note tone="warning">{words.countFirst(drawerNames(uncounted))}</Note>}
        {open > 0 && <Note>{words.willCarry(open)}</Note>}
      </Form>
    </Dialog>
  );
}

/** The button that makes a Z report. */
export function CloseDay({ onClosed }: { onClosed?(number: string): void }) {
  const [asking, ask] = useState(false);
  return (
    <>
      <Button kind="primary" icon={CalendarCheck} onClick={() => ask(true)}>
        {t().day.close}
      </Button>
      {asking && <CloseDayDialog onClosed={onClosed} onClose={() => ask(false)} />}
    </>
  );
}
