import { ImageUp } from "lucide-preact";
import { useRef } from "preact/hooks";
import { t } from "../../i18n";
import { Button } from "../../ui/Button";
import { ProblemNote } from "../../ui/Note";
import { toast } from "../../ui/Toasts";
import { useAction } from "../../ui/useAction";
import { attempt } from "../state/attempt";
import { feed } from "../state/feed";
import { box } from "../state/session";

/** The widest paper, and the most height that a receipt gives its logo. */
const dots = { wide: 576, high: 200 };

const logo = feed({ load: async () => (await box.call("GET /v1/logo", {})).image });

/** Shrinks a picture to what can be printed, so that a photo from a tablet is not refused for its size. */
async function shrunk(file: File) {
  const picture = await createImageBitmap(file).catch(() => undefined);
  if (!picture) return undefined;
  const scale = Math.min(1, dots.wide / picture.width, dots.high / picture.height);
  const canvas = document.createElement("canvas");
  canvas.width = Math.ceil(picture.width * scale);
  canvas.height = Math.ceil(picture.height * scale);
  canvas.getContext("2d")?.drawImage(picture, 0, 0, canvas.width, canvas.height);
  return canvas.toDataURL("image/png").split(",")[1];
}

export function ReceiptLogo() {
  const { run, busy, problem } = useAction();
  const picker = useRef<HTMLInputElement>(null);
  const words = t().printerSetup;
  const save = (image: string) => attempt("PUT /v1/logo", { body: { image } }).then(logo.reload);
  async function upload(input: HTMLInputElement) {
    const file = input.files?.[0];
    input.value = "";
    if (!file) return;
    const image = await shrunk(file);
    if (image) await save(image);
    else toast("danger", () => t().printerSetup.notAPicture);
  }
  return (
    <>
      <div>
        <h2>{words.logo}</h2>
        <p class="soft">{words.logoHint}</p>
      </div>
      <div class="printer-logo row">
        {logo.value && <img class="card" src={`data:image/png;base64,${logo.value}`} alt={words.logo} />}
        <input
          ref={picker}
          type="file"
          accept="image/png,image/jpeg"
          hidden
          onChange={({ currentTarget }) => run(() => upload(currentTarget))}
        />
        <Button icon={ImageUp} disabled={busy} onClick={() => picker.current?.click()}>
          {words.chooseLogo}
        </Button>
        {logo.value && (
          <Button kind="quiet" disabled={busy} onClick={() => run(() => save(""))}>
            {words.removeLogo}
          </Button>
        )}
      </div>
      <ProblemNote problem={problem} />
    </>
  );
}
