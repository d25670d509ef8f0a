import { stationName, t } from "../../i18n";
import { ProblemNote } from "../../ui/Note";
import { Table } from "../../ui/Table";
import { useAction } from "../../ui/useAction";
import { attempt } from "../state/attempt";
import { feed } from "../state/feed";
import { box } from "../state/session";
import { assigned, type Setup, setup } from "./setup";

const tills = feed({
  load: async () => (await box.call("GET /v1/devices", {})).devices.filter(({ kind }) => kind === "till"),
});

/** Binds each till to a receipt printer, once there is more than one to choose from. */
export function Tills({ known }: { known: Setup }) {
  const { run, problem } = useAction();
  const words = t().printerSetup;
  const others = known.stations.filter((station) => station !== "receipt" && assigned({ station, backup: false }));
  if (others.length === 0 || !tills.value?.length) return null;
  const bind = (device: string, station: string) =>
    run(() => attempt("PUT /v1/printers/tills", { body: { device, station } }).finally(setup.reload));
  return (
    <>
      <div>
        <h2>{words.tills}</h2>
        <p class="soft">{words.tillsHint}</p>
      </div>
      <ProblemNote problem={problem} />
      <Table
        rows={tills.value}
        id={({ id }) => id}
        columns={[
          { heading: words.till, cell: ({ name }) => <strong>{name}</strong> },
          {
            heading: words.receiptsAt,
            end: true,
            cell: ({ id, name }) => (
              <select
                class="input"
                aria-label={name}
                value={known.tills[id] ?? ""}
                onChange={({ currentTarget }) => bind(id, currentTarget.value)}
              >
                {["", ...others].map((station) => (
                  <option key={station} value={station}>
                    {stationName(station || "receipt")}
                  </option>
                ))}
              </select>
            ),
          },
        ]}
      />
    </>
  );
}
