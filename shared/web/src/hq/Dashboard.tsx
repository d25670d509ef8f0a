import "./Dashboard.css";
import { LogOut, WifiOff } from "lucide-preact";
import { useState } from "preact/hooks";
import { t } from "../i18n";
import { formatDate, formatMoney } from "../i18n/format";
import { Banner } from "../ui/Banner";
import { IconButton } from "../ui/Button";
import { Loading } from "../ui/Empty";
import { DateInput } from "../ui/Form";
import { LanguageButton } from "../ui/LanguageButton";
import { Logo } from "../ui/Logo";
import { Note } from "../ui/Note";
import { Page, Stats } from "../ui/Page";
import { StoreTable } from "./StoreTable";
import { signOut } from "./session";
import { type Overview, useOverview } from "./useOverview";

export function Dashboard() {
  const [date, setDate] = useState("");
  const { overview, stale } = useOverview(date);
  const words = t().hq;
  return (
    <>
      {stale && <Banner level="alarm" icon={WifiOff} title={words.lost} detail={words.lostHint} />}
      <header class="masthead row dark">
        <Logo size={32} />
        <strong>{words.title}</strong>
        <span class="soft grow">{overview?.tenant}</span>
        <LanguageButton />
        <IconButton icon={LogOut} label={words.signOut} onClick={signOut} />
      </header>
      <main class="dashboard" data-stale={stale}>
        {overview ? (
          <Page
            title={words.heading}
            hint={formatDate(overview.date)}
            actions={<DateInput label={t().day.date} value={date || overview.date} onChange={setDate} />}
          >
            <Totals {...overview} />
            <StoreTable stores={overview.stores} oneCurrency={Boolean(overview.chain)} />
          </Page>
        ) : (
          <Loading />
        )}
      </main>
    </>
  );
}

function Totals({ chain, stores }: Overview) {
  // Only sales name their currency's digits. A day without any has nothing to write but a dash.
  const currency = stores.flatMap(({ sales }) => sales)[0];
  const money = (amount: number) => (currency ? formatMoney(amount, currency) : "—");
  const online = stores.filter(({ state }) => state === "online").length;
  const held = stores.reduce((sum, store) => sum + store.held, 0);
  const words = t().day;
  return (
    <>
      {chain ? (
        <Stats
          stats={[
            [words.total, money(chain.total)],
            [words.orders, chain.orders],
            [words.tax, money(chain.tax)],
            [t().hq.online, `${online} / ${stores.length}`],
          ]}
        />
      ) : (
        <Note>{t().problems.mixed_currencies}</Note>
      )}
      {held > 0 && <Note tone="warning">{t().hq.heldHint(held)}</Note>}
    </>
  );
}
