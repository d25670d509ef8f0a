import { Pencil, Plus, Trash2 } from "lucide-preact";
import type { Member } from "../../api/box";
import { t } from "../../i18n";
import { Button, IconButton } from "../../ui/Button";
import { Confirm, Dialog } from "../../ui/Dialog";
import { Loading } from "../../ui/Empty";
import { Form, SelectField, TextField } from "../../ui/Form";
import { Page } from "../../ui/Page";
import { Table } from "../../ui/Table";
import { useDialog } from "../../ui/useDialog";
import { PinField } from "../access/PinField";
import { attempt } from "../state/attempt";
import { staff } from "../state/feeds";

export function Staff() {
  const dialog = useDialog();
  const words = t().staff;
  const edit = (member?: Member) => dialog.open((close) => <MemberDialog member={member} onClose={close} />);
  const remove = ({ id, name }: Member) =>
    dialog.open((close) => (
      <Confirm
        title={words.removeTitle(name)}
        verb={words.remove}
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
            {
              heading: "",
              end: true,
              cell: (member) => (
                <>
                  <IconButton icon={Pencil} label={words.edit} onClick={() => edit(member)} />
                  <IconButton icon={Trash2} label={words.remove} onClick={() => remove(member)} />
                </>
              ),
            },
          ]}
        />
      ) : (
        <Loading />
      )}
      {dialog.shown}
    </Page>
  );
}

function MemberDialog({ member, onClose }: { member?: Member; onClose(): void }) {
  const words = t().staff;
  async function save(field: (name: string) => string) {
    const body = { name: field("name"), role: field("role") as Member["role"], pin: field("pin") || undefined };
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
        <SelectField
          label={words.role}
          hint={words.roleHint}
          name="role"
          initial={member?.role ?? "cashier"}
          options={Object.entries(words.roles)}
        />
        <PinField optional={Boolean(member)} />
      </Form>
    </Dialog>
  );
}
