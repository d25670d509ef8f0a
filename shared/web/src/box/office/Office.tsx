import "./Office.css";
import { BookOpen, ChartColumn, Cloud, Printer, SlidersHorizontal, TabletSmartphone, Users } from "lucide-preact";
import { t } from "../../i18n";
import { Menu } from "../menu/Menu";
import { PrinterSetup } from "../printers/PrinterSetup";
import { Day } from "../reports/Day";
import { Links } from "../shell/Links";
import { choose, type Screen } from "../shell/screens";
import { Devices } from "./Devices";
import { HqLink } from "./HqLink";
import { Settings } from "./Settings";
import { Staff } from "./Staff";

const pages: Screen[] = [
  { path: "office/day", title: () => t().day.title, icon: ChartColumn, rights: ["reports.read"], View: Day },
  { path: "office/menu", title: () => t().menu.title, icon: BookOpen, rights: ["menu.edit"], View: Menu },
  { path: "office/staff", title: () => t().staff.title, icon: Users, rights: ["access.manage"], View: Staff },
  {
    path: "office/devices",
    title: () => t().devices.title,
    icon: TabletSmartphone,
    rights: ["access.manage"],
    View: Devices,
  },
  {
    path: "office/printers",
    title: () => t().printers.title,
    icon: Printer,
    rights: ["printers.manage"],
    View: PrinterSetup,
  },
  { path: "office/hq", title: () => t().link.title, icon: Cloud, rights: ["link.manage"], View: HqLink },
  {
    path: "office/settings",
    title: () => t().settings.title,
    icon: SlidersHorizontal,
    rights: ["settings.change"],
    View: Settings,
  },
];

export const officeRights = pages.flatMap(({ rights }) => rights);

export function Office() {
  const { allowed, current } = choose(pages);
  return (
    <div class="office">
      <nav aria-label={t().office.title}>
        <Links allowed={allowed} current={current} />
      </nav>
      {current && <current.View />}
    </div>
  );
}
