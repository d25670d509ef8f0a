import { Printer } from "lucide-preact";
import type { Printers } from "../../api/box";
import { stationName, t } from "../../i18n";
import { formatTime } from "../../i18n/format";
import { Banner } from "../../ui/Banner";
import { Button } from "../../ui/Button";
import { Dialog } from "../../ui/Dialog";
import { ProblemNote } from "../../ui/Note";
import { useAction } from "../../ui/useAction";
import { useDialog } from "../../ui/useDialog";
import { attempt } from "../state/attempt";
import { printers, settings } from "../state/feeds";
import { may } from "../state/session";
import { printerName } from "./printerName";

/** A ticket is printed, or someone is told: this is the telling, on every screen. */
export function PrinterBanner() {
  const { printers: all = [], unknown = [] } = printers.value ?? {};
  const words = t().printers;
  return (
    <>
      {all.map(
        (printer) =>
          printer.state !== "ready" && (
            <Banner
              key={printer.name}
              level="caution"
              icon={Printer}
              title={words.trouble[printer.state](printerName(printer))}
              detail={`${words.waiting(printer.waiting)} ${words.remedy[printer.state]}`}
            />
          ),
      )}
      {unknown.length > 0 && <DoubtfulJobs count={unknown.length} />}
    </>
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
      <Banner level="caution" icon={Printer} title={words.doubtful(count)}>
        <Button onClick={review}>{words.review}</Button>
      </Banner>
      {dialog.shown}
    </>
  );
}

const Jobs = () => printers.value?.unknown.map((job) => <Job key={job.id} job={job} />);

function Job({ job }: { job: Printers["unknown"][number] }) {
  const { run, busy, problem } = useAction();
  const resolve = (how: "reprint" | "dismiss") => () =>
    run(() => attempt(`POST /v1/print-jobs/{id}/${how}`, { path: { id: job.id } }));
  return (
    <>
      <div class="row">
        <div class="grow">
          <strong>{job.title}</strong>
          <p class="soft">
            {stationName(job.station)} · {formatTime(job.created_at, settings.value?.time_zone)}
          </p>
        </div>
        {may("printers.reprint") && (
          <>
            <Button disabled={busy} onClick={resolve("dismiss")}>
              {t().printers.dismiss}
            </Button>
            <Button kind="primary" disabled={busy} onClick={resolve("reprint")}>
              {t().printers.reprint}
            </Button>
          </>
        )}
      </div>
      <ProblemNote problem={problem} />
    </>
  );
}
