import { useSignal } from "@preact/signals";
import { Plus } from "lucide-preact";
import type { Member } from "../../api/box";
import { t } from "../../i18n";
import { Button } from "../../ui/Button";
import { Choice } from "../../ui/Choice";
import { Confirm, Dialog } from "../../ui/Dialog";
import { Loading } from "../../ui/Empty";
import { Form, TextField } from "../../ui/Form";
import { Note } from "../../ui/Note";
import { Page } from "../../ui/Page";
import { Table } from "../../ui/Table";
import { useDialog } from "../../ui/useDialog";
import { PinField } from "../access/PinField";
import { attempt } from "../state/attempt";
import { staff } from "../state/feeds";
import { editAndRemove } from "./parts";

const roles: Member["role"][] = ["waiter", "cashier", "manager"];

export function Staff() {
  const dialog = useDialog();
  const words = t().staff;
  const edit = (member?: Member) => dialog.open((close) => <MemberDialog member={member} onClose={close} />);
  const remove = ({ id, name }: Member) =>
    dialog.open((close) => (
      <Confirm
        title={words.removeTitle(name)}
        verb={t().office.remove}
        act={() => attempt("DELETE /v1/staff/{id}", { path: { id } }).then(staff.reload)}
        onClose={close}
      >
        {words.removeHint}
      </Confirm>
    ));

  return (
    <Page
      title={words.title}
      hint={words.hint}
      actions={
        <Button kind="primary" icon={Plus} onClick={() => edit()}>
          {words.add}
        </Button>
      }
    >
      {staff.value ? (
        <Table
          rows={staff.value}
          id={({ id }) => id}
          columns={[
            { heading: words.name, cell: ({ name }) => <strong>{name}</strong> },
            { heading: words.role, cell: ({ role }) => words.roles[role] },
            editAndRemove(edit, remove),
          ]}
        />
      ) : (
        <Loading />
      )}
      <dl class="card stack">
        {roles.map((role) => (
          <div key={role}>
            <dt>
              <strong>{words.roles[role]}</strong>
            </dt>
            <dd class="soft">{words.may[role]}</dd>
          </div>
        ))}
      </dl>
      {dialog.shown}
    </Page>
  );
}

function MemberDialog({ member, onClose }: { member?: Member; onClose(): void }) {
  const role = useSignal(member?.role ?? "cashier");
  const words = t().staff;
  async function save(field: (name: string) => string) {
    const body = { name: field("name"), role: role.value, pin: field("pin") || undefined };
    await (member
      ? attempt("PUT /v1/staff/{id}", { path: { id: member.id }, body })
      : attempt("POST /v1/staff", { body }));
    staff.reload();
    onClose();
  }
  return (
    <Dialog title={member?.name ?? words.add} onClose={onClose}>
      <Form verb={t().common.save} onSubmit={save}>
        <TextField label={words.name} name="name" defaultValue={member?.name} maxLength={40} required autofocus />
        <Choice
          label={words.role}
          options={roles.map((value) => ({ value, label: words.roles[value] }))}
          value={role.value}
          onChange={(next) => {
            role.value = next;
          }}
        />
        <Note>{words.may[role.value]}</Note>
        <PinField optional={Boolean(member)} />
      </Form>
    </Dialog>
  );
}
