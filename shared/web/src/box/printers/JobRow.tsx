import { stationName, t } from "../../i18n";
import { formatTime } from "../../i18n/format";
import { Button } from "../../ui/Button";
import { ProblemNote } from "../../ui/Note";
import { useAction } from "../../ui/useAction";
import { attempt } from "../state/attempt";
import { settings } from "../state/feeds";
import { may } from "../state/session";
import type { Job } from "./printer";

/** A ticket, and what staff can do about it where it stands. */
export function JobRow({ job, onResolved }: { job: Job; onResolved?(): void }) {
  const { run, busy, problem } = useAction();
  const words = t().printers;
  const resolve = (how: "reprint" | "dismiss") => () =>
    run(() => attempt(`POST /v1/print-jobs/{id}/${how}`, { path: { id: job.id } }).then(onResolved));
  const doubtful = job.state === "unknown" || job.state === "failed";
  return (
    <>
      <div class="row">
        <div class="grow">
          <strong>{job.title}</strong>
          <p class="soft">
            {stationName(job.station)} · {formatTime(job.created_at, settings.value?.time_zone)} ·{" "}
            {words.jobs[job.state]}
          </p>
        </div>
        {may("printers.reprint") && doubtful && (
          <Button disabled={busy} onClick={resolve("dismiss")}>
            {words.dismiss}
          </Button>
        )}
        {may("printers.reprint") && job.state !== "queued" && (
          <Button kind={doubtful ? "primary" : "plain"} disabled={busy} onClick={resolve("reprint")}>
            {words.reprint}
          </Button>
        )}
      </div>
      <ProblemNote problem={problem} />
    </>
  );
}
