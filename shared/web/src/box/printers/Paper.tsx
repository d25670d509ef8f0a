import "./Paper.css";
import { Banknote } from "lucide-preact";
import type { Printout } from "../../api/box";
import { t } from "../../i18n";

/** Splits text into runs of ASCII, and single other characters, which a printer gives two cells each. */
const runs = /([ -~]+)|./gsu;

/** A printout, cell for cell. No font's own widths are trusted for anything but ASCII. */
export function Paper({ printout }: { printout: Printout }) {
  return (
    <article class="sheet" style={{ "--columns": printout.columns }}>
      {printout.drawer && (
        <p class="drawer row">
          <Banknote size={20} />
          {t().printers.drawer}
        </p>
      )}
      {printout.lines.length > 0 && (
        <div class="paper">
          {printout.lines.map(({ text, image, width, height, bold, align }, row) =>
            image ? (
              <Picture key={row} png={image} align={align} />
            ) : (
              <div key={row} data-bold={bold} style={{ "--wide": width, "--high": height, "--align": align }}>
                {Array.from(text.matchAll(runs), ([run, ascii], i) => ascii ?? <span key={i}>{run}</span>)}
              </div>
            ),
          )}
        </div>
      )}
    </article>
  );
}

const dotsPerColumn = 12;

function Picture({ png, align }: { png: string; align: string }) {
  // A PNG gives its width in bytes 16 to 19, and CSS cannot scale by an image's own width.
  const dots = new DataView(Uint8Array.from(atob(png.slice(0, 28)), (c) => c.charCodeAt(0)).buffer).getUint32(16);
  return (
    <figure style={{ "--cells": dots / dotsPerColumn, "--align": align }}>
      <img src={`data:image/png;base64,${png}`} alt={t().printers.picture} />
    </figure>
  );
}
