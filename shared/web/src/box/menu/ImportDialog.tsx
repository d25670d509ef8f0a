import { useSignal } from "@preact/signals";
import { Download, FileSpreadsheet } from "lucide-preact";
import { useRef } from "preact/hooks";
import type { Answer } from "../../api/box";
import { t } from "../../i18n";
import { Button, LinkButton } from "../../ui/Button";
import { Dialog } from "../../ui/Dialog";
import { Form } from "../../ui/Form";
import { Note, ProblemNote } from "../../ui/Note";
import { toast } from "../../ui/Toasts";
import { useAction } from "../../ui/useAction";
import { box } from "../state/session";

// The byte order mark makes Excel read it as UTF-8, and save it so again.
const example = `data:text/csv,${encodeURIComponent(
  "\ufeffcode,name,name_en,price,category,category_en,station,tax\n" +
    "101,红烧牛肉面,Braised beef noodles,32,面食,Noodles,kitchen,6\n" +
    "501,酸梅汤,Sour plum drink,8,饮品,Drinks,bar,6\n",
)}`;

interface Checked {
  name: string;
  body: Blob;
  preview: Answer<"POST /v1/menu/imports">;
}

export function ImportDialog({ onClose }: { onClose(): void }) {
  const checked = useSignal<Checked>();
  const picker = useRef<HTMLInputElement>(null);
  const { run, busy, problem } = useAction();
  const words = t().menuImport;

  async function check(input: HTMLInputElement) {
    const file = input.files?.[0];
    if (!file) return;
    checked.value = undefined;
    // A copy, so that what is imported is what was previewed, even if the file is saved again meanwhile.
    const body = new Blob([await file.arrayBuffer()]);
    // Otherwise choosing the same file, once mended, would not count as a change.
    input.value = "";
    const preview = await box.call("POST /v1/menu/imports", { query: { dry_run: true }, body });
    checked.value = { name: file.name, body, preview };
  }

  return (
    <Dialog title={t().menu.import} onClose={onClose}>
      <p class="soft">{words.hint}</p>
      <input
        ref={picker}
        type="file"
        accept=".csv"
        hidden
        onChange={(event) => run(() => check(event.currentTarget))}
      />
      <Button kind="tinted" large icon={FileSpreadsheet} disabled={busy} onClick={() => picker.current?.click()}>
        {checked.value?.name ?? words.choose}
      </Button>
      <ProblemNote problem={problem} />
      {checked.value ? (
        <Preview {...checked.value} onDone={onClose} />
      ) : (
        <LinkButton kind="quiet" icon={Download} href={example} download="menu.csv">
          {words.example}
        </LinkButton>
      )}
    </Dialog>
  );
}

function Preview({ body, preview, onDone }: Checked & { onDone(): void }) {
  const words = t().menuImport;
  async function apply() {
    await box.call("POST /v1/menu/imports", { body });
    toast("good", () => t().menuImport.done);
    onDone();
  }
  return (
    <Form verb={words.verb} onSubmit={apply}>
      <Note>{words.preview(preview.added, preview.updated, preview.unchanged)}</Note>
      {preview.ignored_columns.length > 0 && (
        <Note tone="warning">{words.ignored(preview.ignored_columns.join(t().common.comma))}</Note>
      )}
    </Form>
  );
}
