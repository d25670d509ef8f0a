import { useSignal } from "@preact/signals";
import { Printer as Icon } from "lucide-preact";
import { useEffect } from "preact/hooks";
import type { Printers } from "../../api/box";
import { explain, stationName, t } from "../../i18n";
import { Banner } from "../../ui/Banner";
import { Button } from "../../ui/Button";
import { Dialog } from "../../ui/Dialog";
import { useAction } from "../../ui/useAction";
import { useDialog } from "../../ui/useDialog";
import { printers } from "../state/feeds";
import { may } from "../state/session";
import { watchDrawers } from "./drawer";
import { JobRow } from "./JobRow";
import { type Printer, printerName, troubleOf } from "./printer";
import { QueueDialog, redirect } from "./QueueDialog";

/** A ticket is printed, or someone is told: this is the telling, on every screen. */
export function PrinterBanner() {
  useEffect(watchDrawers, []);
  const { printers: all = [], unknown = [], redirects = [], problems = [] } = printers.value ?? {};
  const words = t().printers;
  return (
    <>
      {all.map((printer) => troubleOf(printer) && <Trouble key={printer.name} printer={printer} />)}
      {unknown.length > 0 && <DoubtfulJobs count={unknown.length} />}
      {redirects.map((one) => (
        <Redirected key={one.station} {...one} />
      ))}
      {problems.length > 0 && (
        <Banner level="caution" icon={Icon} title={words.setupFault} detail={words.setupFaultHint} />
      )}
    </>
  );
}

function Trouble({ printer }: { printer: Printer }) {
  const open = useSignal(false);
  const [words, trouble] = [t().printers, troubleOf(printer)];
  if (!trouble) return null;
  const tickets = printer.waiting > 0 ? words.waiting(printer.waiting) : printer.covered ? words.covered : "";
  const show = (shown: boolean) => () => {
    open.value = shown;
  };
  return (
    <>
      <Banner
        level="caution"
        icon={Icon}
        title={words.trouble[trouble](printerName(printer))}
        detail={`${tickets} ${words.remedy[trouble]}`}
      >
        {may("printers.reprint") && printer.stations.length > 0 && (
          <Button onClick={show(true)}>{words.options}</Button>
        )}
      </Banner>
      {open.value && <QueueDialog printer={printer} onClose={show(false)} />}
    </>
  );
}

/** It stays on show, since nothing but a person ends a redirect. */
function Redirected({ station, to }: Printers["redirects"][number]) {
  const { run, busy, problem } = useAction();
  const words = t().printers;
  return (
    <Banner
      level="caution"
      icon={Icon}
      title={words.redirected(stationName(station), stationName(to))}
      detail={problem && explain(problem.body)}
    >
      {may("printers.reprint") && (
        <Button disabled={busy} onClick={() => run(() => redirect(station, ""))}>
          {words.undoRedirect}
        </Button>
      )}
    </Banner>
  );
}

function DoubtfulJobs({ count }: { count: number }) {
  const dialog = useDialog();
  const words = t().printers;
  const review = () =>
    dialog.open((close) => (
      <Dialog title={words.doubtfulTitle} onClose={close}>
        <p class="soft">{words.doubtfulHint}</p>
        <Jobs />
      </Dialog>
    ));
  return (
    <>
      <Banner level="caution" icon={Icon} title={words.doubtful(count)}>
        <Button onClick={review}>{words.review}</Button>
      </Banner>
      {dialog.shown}
    </>
  );
}

const Jobs = () => printers.value?.unknown.map((job) => <JobRow key={job.id} job={job} />);
