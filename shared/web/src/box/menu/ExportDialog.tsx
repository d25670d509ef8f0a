import { FileSpreadsheet, FileText } from "lucide-preact";
import { t } from "../../i18n";
import { Button } from "../../ui/Button";
import { Dialog } from "../../ui/Dialog";
import { ProblemNote } from "../../ui/Note";
import { useAction } from "../../ui/useAction";
import { box } from "../state/session";

const patienceMs = 60_000;

export function ExportDialog({ onClose }: { onClose(): void }) {
  const { run, busy, problem } = useAction();
  const words = t().menuExport;

  async function save(extension: "xlsx" | "csv") {
    const response = await box.open(`GET /v1/menu.${extension}`, AbortSignal.timeout(patienceMs));
    const href = URL.createObjectURL(await response.blob());
    Object.assign(document.createElement("a"), { href, download: `menu.${extension}` }).click();
    setTimeout(URL.revokeObjectURL, patienceMs, href);
    onClose();
  }

  return (
    <Dialog title={words.title} onClose={onClose}>
      <p class="soft">{words.hint}</p>
      <ProblemNote problem={problem} />
      <Button kind="primary" large icon={FileSpreadsheet} disabled={busy} onClick={() => run(() => save("xlsx"))}>
        {words.xlsx}
      </Button>
      <Button icon={FileText} disabled={busy} onClick={() => run(() => save("csv"))}>
        {words.csv}
      </Button>
    </Dialog>
  );
}
