import { Hourglass, WifiOff } from "lucide-preact";
import { t } from "../../i18n";
import { Banner } from "../../ui/Banner";
import { stale } from "../state/feed";
import { overdue } from "../state/outbox";

export function ConnectionBanner() {
  const unsent = overdue.value.length;
  return (
    <>
      {stale.value && <Banner level="alarm" icon={WifiOff} title={t().connection.lost} detail={t().connection.hint} />}
      {unsent > 0 && (
        <Banner level="caution" icon={Hourglass} title={t().unsent.count(unsent)} detail={t().unsent.hint} />
      )}
    </>
  );
}
