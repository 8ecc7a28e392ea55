import { strToU8, unzipSync, zipSync } from 'fflate';
import { expect } from 'vitest';

export const HEADINGS = ['Site name', 'Site code', 'Site type', 'Longitude', 'Latitude'];
export const ROWS = [
  ['朝阳机房', '0012', 'Server room', 116.5, 39.925],
  ['West', '0013', 'Server room', -0.125, 51.5],
];
export const CLEAN = [HEADINGS, ...ROWS];
export const joined = (rows, delimiter, end = '\n') =>
  rows.map((row) => row.join(delimiter)).join(end);
export const withCells = (changes) =>
  CLEAN.map((row, place) => row.map((cell, column) => changes[`${place}${column}`] ?? cell));
export const TEXT = joined(CLEAN, ',');

export async function editedXml(bytes, part, edit) {
  const parts = unzipSync(await bytes);
  return Buffer.from(
    zipSync({ ...parts, [part]: strToU8(edit(Buffer.from(parts[part]).toString())) }),
  );
}
export const SHEET = 'xl/worksheets/sheet1.xml';

export const matching = (pattern) => expect.stringMatching(pattern);
