import { useSignal, useSignalEffect } from "@preact/signals";
import { t } from "../../i18n";
import { Button } from "../../ui/Button";
import { Choice } from "../../ui/Choice";
import { Dialog } from "../../ui/Dialog";
import { Loading } from "../../ui/Empty";
import { Keypad, Readout } from "../../ui/Keypad";
import { ProblemNote } from "../../ui/Note";
import { useAction } from "../../ui/useAction";
import { staff } from "./feeds";
import { box, me, needsPin } from "./session";

const shortestPin = 4;

interface Props {
  commandKey: string;
  right: string;
  /** Hears the approval, or nothing if the dialog is given up. */
  onAnswer(approval?: string): void;
}

export function ApprovalDialog({ commandKey, right, onAnswer }: Props) {
  const chosen = useSignal<string>();
  const everyone = useSignal(false);
  const pin = useSignal("");
  const { run, busy, problem } = useAction();
  // The question was for whoever was signed in.
  useSignalEffect(() => {
    if (!me.value || needsPin.value) onAnswer();
  });

  const others = staff.value?.filter(({ id }) => id !== me.value?.id) ?? [];
  const offered = others.filter(({ role }) => everyone.value || role === "manager");
  const approver = chosen.value ?? (offered.length === 1 ? offered[0]?.id : undefined);
  const ready = approver !== undefined && pin.value.length >= shortestPin;
  const words = t().approval;

  function choose(id: string) {
    if (!id) everyone.value = true;
    chosen.value = id || undefined;
    pin.value = "";
  }

  function submit() {
    if (!ready) return;
    void run(async () => {
      const body = { staff: approver, pin: pin.value, right, key: commandKey };
      pin.value = "";
      onAnswer((await box.call("POST /v1/approvals", { body })).approval);
    });
  }

  return (
    <Dialog title={words.title} onClose={() => onAnswer()}>
      <p>{words.needs(right)}</p>
      {!staff.value && <Loading />}
      <Choice
        look="chips"
        label={words.who}
        options={[
          ...offered.map(({ id, name }) => ({ value: id, label: name })),
          ...(offered.length < others.length ? [{ value: "", label: words.others }] : []),
        ]}
        value={approver}
        onChange={(id) => choose(id ?? "")}
      />
      {approver && (
        <>
          <Readout label={words.pin}>{"•".repeat(pin.value.length)}</Readout>
          <Keypad
            value={pin.value}
            accepts={/^\d{0,12}$/}
            onChange={(typed) => {
              pin.value = typed;
            }}
            onEnter={submit}
          />
          <ProblemNote problem={problem} />
          <Button kind="primary" large disabled={busy || !ready} onClick={submit}>
            {words.verb}
          </Button>
        </>
      )}
    </Dialog>
  );
}
