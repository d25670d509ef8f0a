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
import { ForkAlarm } from "./ForkAlarm";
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
            hint={`${formatDate(overview.date)} · ${presence(overview)}`}
            actions={<DateInput label={t().day.date} value={date || overview.date} onChange={setDate} />}
          >
            {overview.stores.map(
              ({ name, forked_at }) => forked_at && <ForkAlarm key={name} store={name} at={forked_at} />,
            )}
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

const presence = ({ stores }: Overview) =>
  t().hq.online(stores.filter(({ state }) => state === "online").length, stores.length);

function Totals({ chain, stores }: Overview) {
  // Stores that have sold nothing, and share no currency, leave nothing to write but a dash.
  const money = (amount: number) => (chain?.currency ? formatMoney(amount, chain) : "—");
  const held = stores.reduce((sum, store) => sum + store.held, 0);
  const words = t().day;
  return (
    <>
      {chain ? (
        <Stats
          stats={[
            [words.total, money(chain.total)],
            [words.orders, chain.orders],
            [words.refunded, money(chain.refunded)],
            [words.tax, money(chain.tax)],
          ]}
        />
      ) : (
        <Note>{t().problems.mixed_currencies}</Note>
      )}
      {held > 0 && <Note tone="warning">{t().hq.heldHint(held)}</Note>}
    </>
  );
}
