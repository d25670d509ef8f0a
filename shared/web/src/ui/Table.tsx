import "./Table.css";
import type { ComponentChildren, Key } from "preact";

export interface Column<Row> {
  heading: string;
  cell(row: Row): ComponentChildren;
  /** Figures and buttons line up on the right. */
  end?: boolean;
}

export function Table<Row>({ rows, columns, id }: { rows: Row[]; columns: Column<Row>[]; id(row: Row): Key }) {
  const align = ({ end }: Column<Row>) => (end ? "figure" : undefined);
  return (
    <div class="table card">
      <table>
        <thead>
          <tr>
            {columns.map((column) => (
              <th key={column.heading} class={align(column)}>
                {column.heading}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr key={id(row)}>
              {columns.map((column) => (
                <td key={column.heading} class={align(column)}>
                  {column.cell(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
