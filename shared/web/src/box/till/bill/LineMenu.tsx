import { useSignal } from "@preact/signals";
import { BadgePercent, Ban, Flame, Gift, Timer } from "lucide-preact";
import type { Line, Order } from "../../../api/box";
import { named, t } from "../../../i18n";
import { Button } from "../../../ui/Button";
import { Dialog } from "../../../ui/Dialog";
import { ProblemNote } from "../../../ui/Note";
import { toast } from "../../../ui/Toasts";
import { useAction } from "../../../ui/useAction";
import { useDialog } from "../../../ui/useDialog";
import { DiscountDialog } from "../order/DiscountDialog";
import { act } from "./act";
import { allOf, chosenLines, LinePicker } from "./LinePicker";
import { ReasonDialog } from "./ReasonDialog";

interface Props {
  order: Order;
  line: Line;
  onClose(): void;
}

/** What can be done to one line of a bill. */
export function LineMenu(props: Props) {
  const { order, line, onClose } = props;
  const next = useDialog();
  const { run, busy, problem } = useAction();
  const words = t().actions;
  if (next.shown) return next.shown;

  const tell = (action: "fire" | "rush") =>
    run(async () => {
      await act(order, action, { lines: [line.id] });
      toast("good", () => t().actions.told[action]);
      onClose();
    });
  const discount = () =>
    next.open(() => (
      <DiscountDialog
        title={named(line)}
        present={line.discount}
        onApply={(discount) => act(order, "discounts", { ...discount, lines: [{ id: line.id }] })}
        onClose={onClose}
      />
    ));
  const correct = (action: "voids" | "comps") => () => next.open(() => <Correction {...props} action={action} />);

  return (
    <Dialog title={named(line)} onClose={onClose}>
      <ProblemNote problem={problem} />
      <div class="actions">
        {!line.fee && (
          <>
            <Button
              large
              icon={line.fired ? Timer : Flame}
              disabled={busy}
              onClick={() => tell(line.fired ? "rush" : "fire")}
            >
              {line.fired ? words.rush : words.fire}
            </Button>
            <Button large icon={BadgePercent} disabled={line.comp} onClick={discount}>
              {t().bill.discount}
            </Button>
          </>
        )}
        <Button large icon={Gift} disabled={line.comp} onClick={correct("comps")}>
          {line.fee ? words.waive : words.comp}
        </Button>
        {!line.fee && (
          <Button large kind="danger" icon={Ban} onClick={correct("voids")}>
            {words.void}
          </Button>
        )}
      </div>
    </Dialog>
  );
}

function Correction({ order, line, action, onClose }: Props & { action: "voids" | "comps" }) {
  const picked = useSignal(allOf([line]));
  const lines = chosenLines(picked.value);
  const words = t().actions;
  return (
    <ReasonDialog
      title={action === "voids" ? words.void : line.fee ? words.waive : words.comp}
      reasons={words.reasons[action]}
      disabled={lines.length === 0}
      onConfirm={(reason) => act(order, action, { lines, reason })}
      onClose={onClose}
    >
      {line.fee ? <p>{named(line)}</p> : <LinePicker lines={[line]} picked={picked} />}
    </ReasonDialog>
  );
}
