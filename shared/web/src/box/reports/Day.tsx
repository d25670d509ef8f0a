import { useMemo, useState } from "preact/hooks";
import { t } from "../../i18n";
import { formatDate, formatMoney } from "../../i18n/format";
import { Loading } from "../../ui/Empty";
import { DateInput } from "../../ui/Form";
import { Page, Stats } from "../../ui/Page";
import { feed } from "../state/feed";
import { box } from "../state/session";

export function Day() {
  const [date, setDate] = useState("");
  const day = useMemo(
    () => feed({ load: () => box.call("GET /v1/reports/day", { query: { date } }), reloadOn: ["order"] }),
    [date],
  ).value;
  const words = t().day;
  return (
    <Page
      title={words.title}
      hint={day && formatDate(day.date)}
      actions={<DateInput label={words.date} value={date || day?.date} onChange={setDate} />}
    >
      {day ? (
        <Stats
          stats={[
            [words.total, formatMoney(day.total, day)],
            [words.orders, day.orders],
            [words.tax, formatMoney(day.tax, day)],
            [words.refunded, formatMoney(day.refunded, day)],
          ]}
        />
      ) : (
        <Loading />
      )}
    </Page>
  );
}
