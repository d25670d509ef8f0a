import { stationName, t } from "../../i18n";
import { Button } from "../../ui/Button";
import { Confirm, Dialog } from "../../ui/Dialog";
import { ProblemNote } from "../../ui/Note";
import { useAction } from "../../ui/useAction";
import { useDialog } from "../../ui/useDialog";
import { attempt } from "../state/attempt";
import { printers } from "../state/feeds";
import { type Printer, printerName, troubleOf } from "./printer";

export const redirect = (station: string, to: string) =>
  attempt("PUT /v1/printers/redirects", { body: { station, to } });

/** The ways round a printer that cannot print: send its tickets elsewhere, or drop them. */
export function QueueDialog({ printer, onClose }: { printer: Printer; onClose(): void }) {
  const { run, busy, problem } = useAction();
  const confirmation = useDialog();
  const words = t().printers;
  const { stations, tickets, waiting } = printer;
  const elsewhere = (printers.value?.printers ?? [])
    .filter((other) => other.name !== printer.name && !troubleOf(other))
    .flatMap((other) => other.stations.slice(0, 1));
  const forEachStation = async (act: (station: string) => Promise<unknown>) => {
    for (const station of stations) await act(station);
    onClose();
  };
  const drop = (close: () => void) => (
    <Confirm
      title={words.drop}
      verb={words.drop}
      act={() => forEachStation((station) => attempt("POST /v1/print-jobs/clear", { body: { station } }))}
      onClose={close}
    >
      {words.dropHint}
    </Confirm>
  );

  return (
    <Dialog title={printerName(printer)} onClose={onClose}>
      {tickets.length > 0 && (
        <div>
          <strong>{words.waiting(waiting)}</strong>
          <p class="soft">{tickets.map(({ title }) => title).join(t().common.comma)}</p>
          {waiting > tickets.length && <p class="soft">{words.andMore(waiting - tickets.length)}</p>}
        </div>
      )}
      <div>
        <strong>{words.redirect}</strong>
        <p class="soft">{elsewhere.length > 0 ? words.redirectHint : words.nowhereElse}</p>
      </div>
      {elsewhere.map((to) => (
        <Button
          key={to}
          kind="tinted"
          disabled={busy}
          onClick={() => run(() => forEachStation((station) => redirect(station, to)))}
        >
          {stationName(to)}
        </Button>
      ))}
      <ProblemNote problem={problem} />
      {waiting > 0 && <Button onClick={() => confirmation.open(drop)}>{words.drop}</Button>}
      {confirmation.shown}
    </Dialog>
  );
}
