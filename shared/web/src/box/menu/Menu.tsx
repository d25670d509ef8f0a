import { BookOpen, Upload } from "lucide-preact";
import { named, stationName, t } from "../../i18n";
import { Button } from "../../ui/Button";
import { Empty, Loading } from "../../ui/Empty";
import { Page } from "../../ui/Page";
import { Table } from "../../ui/Table";
import { useDialog } from "../../ui/useDialog";
import { menu, money } from "../state/feeds";
import { ImportDialog } from "./ImportDialog";

export function Menu() {
  const items = menu.value?.items;
  const dialog = useDialog();
  const words = t().menu;
  return (
    <Page
      title={words.title}
      hint={items && words.count(items.length)}
      actions={
        <Button kind="primary" icon={Upload} onClick={() => dialog.open((close) => <ImportDialog onClose={close} />)}>
          {words.import}
        </Button>
      }
    >
      {!items && <Loading />}
      {items?.length === 0 && <Empty icon={BookOpen} title={words.empty} hint={words.emptyHint} />}
      {items && items.length > 0 && (
        <Table
          rows={items}
          id={({ code }) => code}
          columns={[
            { heading: words.code, cell: ({ code }) => <span class="soft">{code}</span> },
            { heading: words.name, cell: (item) => <strong>{named(item)}</strong> },
            {
              heading: words.category,
              cell: (item) => named({ name: item.category ?? "", name_en: item.category_en }),
            },
            { heading: words.station, cell: ({ station }) => stationName(station) },
            { heading: words.tax, cell: ({ tax }) => `${tax}%`, end: true },
            { heading: words.price, cell: ({ price }) => money(price), end: true },
          ]}
        />
      )}
      {dialog.shown}
    </Page>
  );
}
