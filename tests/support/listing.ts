import { expect } from 'vitest';
import { queryFields, readFields } from '../../server/contract/resource.ts';

/** The row has every field, and is found by a filter on each, in a list that is sorted by it. */
export async function expectListedByEachField(user, { name, fields, columns, titleField }, row) {
  const shown = readFields(fields);
  expect(Object.keys(row)).toEqual(
    expect.arrayContaining([...shown.map(([field]) => field), ...columns, titleField]),
  );
  for (const [field, { kind }] of queryFields(fields)) {
    const [value = null] = kind === 'changes' ? [] : [row[field]].flat();
    const filter = value === null ? {} : { [kind === 'time' ? `${field}From` : field]: value };
    const query = new URLSearchParams({ ...filter, sort: `-${field}`, pageSize: 500 });
    const found = await user.list(`/${name}?${query}`);
    expect(found, `${name}.${field}`).toContainEqual(row);
    if (value !== null && kind !== 'time')
      expect(
        found.filter((other) => ![other[field]].flat().includes(value) && field !== 'districtId'),
        `${name}.${field}`,
      ).toEqual([]);
  }
}
