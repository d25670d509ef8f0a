import "./Shell.css";
import {
  Armchair,
  Banknote,
  ChefHat,
  CircleOff,
  LockKeyhole,
  Printer,
  ReceiptText,
  Settings2,
  Store,
} from "lucide-preact";
import { t } from "../../i18n";
import { Button } from "../../ui/Button";
import { LanguageButton } from "../../ui/LanguageButton";
import { Logo } from "../../ui/Logo";
import { Toasts } from "../../ui/Toasts";
import { Cash } from "../cash/Cash";
import { Kitchen } from "../kitchen/Kitchen";
import { SoldOut } from "../menu/SoldOut";
import { Office, officeRights } from "../office/Office";
import { PrinterBanner } from "../printers/PrinterBanner";
import { Printers } from "../printers/Printers";
import { stale } from "../state/feed";
import { may, me, signOut } from "../state/session";
import { Sales } from "../till/Sales";
import { Tables } from "../till/Tables";
import { Till } from "../till/Till";
import { ConnectionBanner } from "./ConnectionBanner";
import { HqStatus } from "./HqStatus";
import { Links } from "./Links";
import { choose, type Screen } from "./screens";

const screens: Screen[] = [
  { path: "till", title: () => t().till.title, icon: Store, rights: ["sales.sell"], View: Till },
  { path: "tables", title: () => t().tables.title, icon: Armchair, rights: ["sales.sell"], View: Tables },
  { path: "sales", title: () => t().sales.title, icon: ReceiptText, rights: ["sales.sell"], View: Sales },
  {
    path: "kitchen",
    title: () => t().kitchen.title,
    icon: ChefHat,
    rights: ["kitchen.cook"],
    View: Kitchen,
    dark: true,
  },
  { path: "sold-out", title: () => t().soldOut.title, icon: CircleOff, rights: ["stock.limit"], View: SoldOut },
  { path: "cash", title: () => t().cash.title, icon: Banknote, rights: ["cash.handle"], View: Cash },
  { path: "printers", title: () => t().printers.title, icon: Printer, rights: ["printers.watch"], View: Printers },
  { path: "office", title: () => t().office.title, icon: Settings2, rights: officeRights, View: Office },
];

/** The frame of every screen behind the PIN: the way between them, and the alarms that all of them show. */
export function Shell() {
  const { allowed, current } = choose(screens);
  return (
    <div class={current?.dark ? "shell dark" : "shell"}>
      <ConnectionBanner />
      {may("printers.watch") && <PrinterBanner />}
      <div class="shell-body">
        <nav class="rail dark">
          <Logo size={40} />
          <Links allowed={allowed} current={current} />
          <span class="grow" />
          {may("sales.sell") && <HqStatus />}
          <LanguageButton />
          {me.value?.device?.kind === "till" && (
            <Button kind="quiet" icon={LockKeyhole} title={t().signIn.switchUser} onClick={signOut}>
              <span>{me.value.name}</span>
            </Button>
          )}
        </nav>
        <main class="screen" data-stale={stale.value}>
          {current && <current.View />}
          <Toasts />
        </main>
      </div>
    </div>
  );
}
