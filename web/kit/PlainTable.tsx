import { Table, type TableProps } from '@mantine/core';

type Props = TableProps & { headings: string[] };

export function HeadedTable({ headings, children, ...look }: Props) {
  return (
    <Table verticalSpacing={5} {...look}>
      <Table.Thead>
        <Table.Tr>
          {headings.map((heading) => (
            <Table.Th key={heading}>{heading}</Table.Th>
          ))}
        </Table.Tr>
      </Table.Thead>
      <Table.Tbody>{children}</Table.Tbody>
    </Table>
  );
}

/** Rows that are no resource's, and whose text wraps. */
export function PlainTable(props: Props) {
  return (
    <div className="panel rows still plain">
      <HeadedTable {...props} />
    </div>
  );
}
