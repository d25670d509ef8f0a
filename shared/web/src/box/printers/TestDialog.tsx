import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import type { Answer } from "../../api/box";
import { t } from "../../i18n";
import { Button } from "../../ui/Button";
import { Choice } from "../../ui/Choice";
import { Dialog } from "../../ui/Dialog";
import { Loading } from "../../ui/Empty";
import { Note, ProblemNote } from "../../ui/Note";
import { useAction } from "../../ui/useAction";
import { box } from "../state/session";
import { troubleOf } from "./printer";
import { assigned, findProfile, type Slot, slotName } from "./setup";

type Result = Answer<"POST /v1/printers/tests">;

/** The box answers only once the page has printed, which on a serial line outlasts an ordinary call. */
const patienceMs = 40_000;

interface Props {
  slot: Slot;
  onChangeModel(): void;
  onClose(): void;
}

/** Prints a test page, and has a person confirm what no printer can: that it looks right. */
export function TestDialog({ slot, onChangeModel, onClose }: Props) {
  const { run, busy, problem } = useAction();
  const result = useSignal<Result>();
  const words = t().printerTest;
  const print = () =>
    run(async () => {
      result.value = undefined;
      const body = { station: slot.station, backup: slot.backup };
      result.value = await (
        await box.open("POST /v1/printers/tests", AbortSignal.timeout(patienceMs), { body })
      ).json();
    });
  useEffect(() => void print(), []);

  const printed = result.value?.outcome === "confirmed" || result.value?.outcome === "sent";
  return (
    <Dialog title={words.title(slotName(slot))} onClose={onClose}>
      {busy && <Loading label={words.printing} />}
      <ProblemNote problem={problem} />
      {result.value && <Outcome {...result.value} printed={printed} />}
      {printed && <Questions slot={slot} onChangeModel={onChangeModel} onClose={onClose} />}
      {!busy && <Button onClick={print}>{words.again}</Button>}
    </Dialog>
  );
}

function Outcome({ outcome, state, detail, answers, printed }: Result & { printed: boolean }) {
  const [words, trouble] = [t().printerTest, troubleOf({ state })];
  if (printed) {
    return (
      <Note tone={answers ? "good" : "neutral"}>
        {words.outcomes[outcome]} {!answers && words.silent}
      </Note>
    );
  }
  return (
    <Note tone="danger">
      {words.outcomes[outcome]} {trouble && t().printers.remedy[trouble]}
      <p class="soft">{detail}</p>
    </Note>
  );
}

function Questions({ slot, onChangeModel, onClose }: Props) {
  const words = t().printerTest;
  const asked = [
    "width",
    "chinese",
    findProfile(assigned(slot)?.profile)?.cutter === false ? "tear" : "cutter",
  ] as const;
  const said = useSignal<Partial<Record<(typeof asked)[number], boolean>>>({});
  return (
    <>
      {asked.map((question) => (
        <div key={question} class="printer-question">
          <strong>{words.questions[question]}</strong>
          <Choice<boolean | undefined>
            label={words.questions[question]}
            options={[
              { value: true, label: words.yes },
              { value: false, label: words.no },
            ]}
            value={said.value[question]}
            onChange={(yes) => {
              said.value = { ...said.value, [question]: yes };
            }}
          />
          {said.value[question] === false && <Note tone="warning">{words.advice[question]}</Note>}
        </div>
      ))}
      {asked.some((question) => said.value[question] === false) && (
        <Button kind="primary" onClick={onChangeModel}>
          {words.changeModel}
        </Button>
      )}
      {asked.every((question) => said.value[question]) && (
        <>
          <Note tone="good">{words.good}</Note>
          <Button kind="primary" onClick={onClose}>
            {t().common.done}
          </Button>
        </>
      )}
    </>
  );
}
