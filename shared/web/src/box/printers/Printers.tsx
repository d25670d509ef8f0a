import "./Printers.css";
import { CornerUpRight, Printer as PrinterIcon } from "lucide-preact";
import { t } from "../../i18n";
import { without } from "../../lib/list";
import { IconButton } from "../../ui/Button";
import { Empty, Loading } from "../../ui/Empty";
import { Page } from "../../ui/Page";
import { useDialog } from "../../ui/useDialog";
import { usePoll } from "../shell/usePoll";
import { feed } from "../state/feed";
import { printers } from "../state/feeds";
import { box, may } from "../state/session";
import { JobRow } from "./JobRow";
import { Paper } from "./Paper";
import { type Printer, printerName } from "./printer";
import { QueueDialog } from "./QueueDialog";
import { StateBadge } from "./StateBadge";

/** As many as the box keeps. */
const kept = 100;

const printouts = feed({
  load: async () => (await box.call("GET /v1/printouts", {})).printouts,
  fold: { printout: (all, latest) => [latest, ...without(all, latest.id)].slice(0, kept) },
});

const jobs = feed({ load: async () => (await box.call("GET /v1/print-jobs", {})).jobs, reloadOn: ["printers"] });

/** A ticket that prints well is no news, so the list is asked for. */
const jobsEveryMs = 2000;

export function Printers() {
  const dialog = useDialog();
  usePoll(jobs, jobsEveryMs);
  const all = printers.value?.printers;
  const words = t().printers;
  if (!all) return <Loading />;
  if (all.length === 0) return <Empty icon={PrinterIcon} title={words.none} hint={words.noneHint} />;
  return (
    <Page title={words.title} hint={words.hint}>
      <div class="printers">
        {all.map((printer) => (
          <section key={printer.name} class="printer" aria-label={printerName(printer)}>
            <header class="row dark">
              <PrinterIcon size={20} />
              <strong class="grow">{printerName(printer)}</strong>
              <StateBadge state={printer.state} />
              {may("printers.reprint") && !printer.screen && printer.stations.length > 0 && (
                <IconButton
                  icon={CornerUpRight}
                  label={words.redirect}
                  onClick={() => dialog.open((close) => <QueueDialog printer={printer} onClose={close} />)}
                />
              )}
            </header>
            <div class="roll">{printer.screen ? <Sheets {...printer} /> : <Jobs {...printer} />}</div>
          </section>
        ))}
      </div>
      {dialog.shown}
    </Page>
  );
}

const Blank = () => <p class="soft">{t().printers.blank}</p>;

function Sheets({ stations, backup_for }: Printer) {
  const served = [...stations, ...backup_for];
  const elsewhere = printers.value?.redirects.filter(({ to }) => served.includes(to)).map(({ station }) => station);
  const roll = printouts.value?.filter(({ station }) => served.includes(station) || elsewhere?.includes(station));
  return roll?.length === 0 ? <Blank /> : roll?.map((printout) => <Paper key={printout.id} printout={printout} />);
}

function Jobs({ stations }: Printer) {
  const own = jobs.value?.filter(({ station }) => stations.includes(station));
  if (stations.length > 0 && own?.length === 0) return <Blank />;
  return own?.map((job) => (
    <div key={job.id} class="card stack">
      <JobRow job={job} onResolved={jobs.reload} />
    </div>
  ));
}
