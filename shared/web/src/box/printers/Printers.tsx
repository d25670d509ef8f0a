import "./Printers.css";
import { Printer as PrinterIcon } from "lucide-preact";
import { t } from "../../i18n";
import { without } from "../../lib/list";
import { Empty, Loading } from "../../ui/Empty";
import { Badge } from "../../ui/Note";
import { Page } from "../../ui/Page";
import { feed } from "../state/feed";
import { printers } from "../state/feeds";
import { box } from "../state/session";
import { Paper } from "./Paper";
import { printerName } from "./printerName";

/** As many as the box keeps. */
const kept = 100;

const printouts = feed({
  load: async () => (await box.call("GET /v1/printouts", {})).printouts,
  fold: { printout: (all, latest) => [latest, ...without(all, latest.id)].slice(0, kept) },
});

export function Printers() {
  const [all, sheets] = [printers.value?.printers, printouts.value];
  const words = t().printers;
  if (!all || !sheets) return <Loading />;
  if (all.length === 0) return <Empty icon={PrinterIcon} title={words.none} hint={words.noneHint} />;
  return (
    <Page title={words.title} hint={words.hint}>
      <div class="printers">
        {all.map((printer) => {
          const roll = sheets.filter(({ station }) => printer.stations.includes(station));
          return (
            <section key={printer.name} class="printer" aria-label={printerName(printer)}>
              <header class="row dark">
                <PrinterIcon size={20} />
                <strong class="grow">{printerName(printer)}</strong>
                <Badge tone={printer.state === "ready" ? "good" : "danger"}>{words.states[printer.state]}</Badge>
              </header>
              <div class="roll">
                {roll.map((printout) => (
                  <Paper key={printout.id} printout={printout} />
                ))}
                {printer.waiting > 0 && <p class="soft">{words.waiting(printer.waiting)}</p>}
                {roll.length === 0 && <p class="soft">{printer.screen ? words.blank : printer.url}</p>}
              </div>
            </section>
          );
        })}
      </div>
    </Page>
  );
}
