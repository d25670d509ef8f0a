import "./PrinterSetup.css";
import { Pencil, Plus, Trash2 } from "lucide-preact";
import { t } from "../../i18n";
import { Button, IconButton } from "../../ui/Button";
import { Confirm } from "../../ui/Dialog";
import { Loading } from "../../ui/Empty";
import { Badge, Note } from "../../ui/Note";
import { Page } from "../../ui/Page";
import { Table } from "../../ui/Table";
import { useDialog } from "../../ui/useDialog";
import { usePoll } from "../shell/usePoll";
import { attempt } from "../state/attempt";
import { may } from "../state/session";
import { readAddress, writeAddress } from "./address";
import { PrinterDialog } from "./PrinterDialog";
import { stationNames } from "./printer";
import { ReceiptLogo } from "./ReceiptLogo";
import { StateBadge } from "./StateBadge";
import { assigned, modelName, type Setup, type Slot, setup, slotName } from "./setup";
import { TestDialog } from "./TestDialog";
import { Tills } from "./Tills";

/** The box announces no plugging in, so it is asked. */
const lookEveryMs = 3000;

export function PrinterSetup() {
  usePoll(setup, lookEveryMs);
  return setup.value ? <Loaded known={setup.value} /> : <Loading />;
}

function Loaded({ known }: { known: Setup }) {
  const dialog = useDialog();
  const words = t().printerSetup;
  const edit = (url?: string, slot?: Slot) =>
    dialog.open((close) => <PrinterDialog known={known} slot={slot} url={url} onSaved={test} onClose={close} />);
  const test = (slot: Slot): void =>
    dialog.open((close) => (
      <TestDialog slot={slot} onChangeModel={() => edit(assigned(slot)?.url, slot)} onClose={close} />
    ));
  const remove = (slot: Slot) =>
    dialog.open((close) => (
      <Confirm
        title={words.removeTitle(slotName(slot))}
        verb={t().office.remove}
        act={() => attempt("DELETE /v1/printers", { query: slot }).then(setup.reload)}
        onClose={close}
      >
        {slot.backup ? words.removeBackupHint : words.removeHint}
      </Confirm>
    ));

  function actions({ station, backup, source, url }: Setup["printers"][number]) {
    const slot = { station, backup };
    return (
      <div class="printer-actions">
        {source !== "unused" && <Button onClick={() => test(slot)}>{t().printerTest.test}</Button>}
        {source !== "flag" && (
          <>
            <IconButton icon={Pencil} label={t().office.edit} onClick={() => edit(url, slot)} />
            <IconButton icon={Trash2} label={t().office.remove} onClick={() => remove(slot)} />
          </>
        )}
      </div>
    );
  }

  return (
    <Page
      title={t().printers.title}
      hint={words.hint}
      actions={
        <Button kind="primary" icon={Plus} onClick={() => edit()}>
          {words.add}
        </Button>
      }
    >
      {known.problems.map((problem) => (
        <Note key={problem} tone="danger">
          {t().printers.setupFault} {problem}
        </Note>
      ))}
      {known.printers.length === 0 ? (
        <Note>{words.noneHint}</Note>
      ) : (
        <Table
          rows={known.printers}
          id={({ station, backup, source }) => `${station} ${backup} ${source}`}
          columns={[
            { heading: words.printer, cell: (row) => <Described {...row} /> },
            {
              heading: words.state,
              cell: ({ state = "ready", source }) =>
                source === "unused" ? <Badge>{words.sources.unused}</Badge> : <StateBadge state={state} />,
            },
            { heading: "", end: true, cell: actions },
          ]}
        />
      )}
      {known.found.length > 0 && <Found found={known.found} onUse={edit} />}
      {may("access.manage") && <Tills known={known} />}
      <ReceiptLogo />
      {dialog.shown}
    </Page>
  );
}

function Described({ url, profile, source, state, detail, ...slot }: Setup["printers"][number]) {
  const words = t().printerSetup;
  const { link, place } = readAddress(url);
  const facts = profile ? [modelName(profile), `${words.links[link]} ${place}`.trim()] : [url];
  return (
    <div class="printer-described">
      <strong>{slotName(slot)}</strong>
      <p class="soft">{[...facts, ...(source === "flag" ? [words.sources.flag] : [])].join(" · ")}</p>
      {state === "misconfigured" && <p class="soft">{detail}</p>}
    </div>
  );
}

function Found({ found, onUse }: { found: Setup["found"]; onUse(url: string): void }) {
  const words = t().printerSetup;
  function use({ url, profile }: Setup["found"][number]) {
    const address = readAddress(url);
    onUse(writeAddress({ ...address, options: { ...address.options, profile } }));
  }
  return (
    <>
      <h2>{words.found}</h2>
      <Table
        rows={found}
        id={({ url }) => url}
        columns={[
          {
            heading: words.device,
            cell: ({ name, url }) => (
              <div class="printer-described">
                <strong>{name}</strong>
                <p class="soft">{url}</p>
              </div>
            ),
          },
          { heading: words.suggested, cell: ({ profile }) => modelName(profile) },
          {
            heading: "",
            end: true,
            cell: (device) =>
              device.stations.length > 0 ? (
                <Badge tone="good">{words.usedBy(stationNames(device.stations))}</Badge>
              ) : (
                <Button onClick={() => use(device)}>{words.use}</Button>
              ),
          },
        ]}
      />
    </>
  );
}
