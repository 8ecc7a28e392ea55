import { Readable } from 'node:stream';
import { ZipFile } from 'yazl';
import {
  type Cell,
  columnLetters,
  DAY_MS,
  NOT_CALCULATED,
  numberText,
  SERIAL_EPOCH_MS,
} from './cells.ts';
import { escapeXml, fixedParts, type Look, MAIN_NAMESPACE, STYLES } from './xlsx-parts.ts';

export const MAX_SHEET_ROWS = 1_048_576;
/** A spreadsheet calls a file with a longer cell damaged. */
const MAX_CELL_LENGTH = 32_767;

/** The usual level takes a core that the doors need, to save a little space. */
const COMPRESSION_LEVEL = 2;

export type StyledCell = Cell | { cell: Cell; look: Look };

export interface ColumnLayout {
  /** In characters. */
  width: number;
  /** How what is typed into it is taken. */
  format?: 'text' | 'time';
  /** A drop-down of the cells in `range`, down to `lastRow`. Unless it is strict, anything may be typed. */
  list?: { range: string; lastRow: number; strict: boolean };
}

export interface SheetLayout {
  name: string;
  hidden?: true;
  /** The rows down to this one stay in view. */
  headerRow?: number;
  columns: ColumnLayout[];
  pages: AsyncIterable<StyledCell[][]> | Iterable<StyledCell[][]>;
}

/** Rows are asked for only as fast as the result is read. */
export function writeXlsx(sheets: SheetLayout[]): AsyncIterable<Uint8Array> {
  const zip = new ZipFile();
  const output = zip.outputStream as Readable;
  for (const [path, xml] of fixedParts(sheets)) zip.addBuffer(Buffer.from(xml), path);
  for (const [place, sheet] of sheets.entries()) {
    const source = Readable.from(sheetXml(sheet), { objectMode: false });
    source.once('error', (error) => output.destroy(error));
    output.once('close', () => source.destroy());
    zip.addReadStream(source, `xl/worksheets/sheet${place + 1}.xml`, {
      compressionLevel: COMPRESSION_LEVEL,
    });
  }
  zip.end();
  return output;
}

async function* sheetXml({ headerRow, columns, pages }: SheetLayout) {
  const pane = `<pane ySplit="${headerRow}" topLeftCell="A${(headerRow ?? 0) + 1}" activePane="bottomLeft" state="frozen"/>`;
  const widths = columns.map(
    ({ width, format }, index) =>
      `<col min="${index + 1}" max="${index + 1}" width="${width}" style="${STYLES.plain[format ?? 'general']}" customWidth="1"/>`,
  );
  yield `<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n<worksheet xmlns="${MAIN_NAMESPACE}">
<sheetViews><sheetView workbookViewId="0">${headerRow ? pane : ''}</sheetView></sheetViews>
<cols>${widths.join('')}</cols><sheetData>`;

  const letters = columns.map((_, index) => columnLetters(index));
  let number = 0;
  for await (const rows of pages) {
    let xml = '';
    for (const row of rows) {
      number++;
      if (row.length === 0) continue;
      const place = numberText(number);
      xml += `<row r="${place}">`;
      for (const [index, cell] of row.entries())
        xml += cellXml(`${letters[index]}${place}`, cell ?? null, columns[index]);
      xml += '</row>';
    }
    yield xml;
  }

  const lists = columns.flatMap(({ list }, index) =>
    list
      ? `<dataValidation type="list" allowBlank="1" showErrorMessage="${Number(list.strict)}"
sqref="${letters[index]}2:${letters[index]}${list.lastRow}"><formula1>${escapeXml(list.range)}</formula1></dataValidation>`
      : [],
  );
  const validations = `<dataValidations count="${lists.length}">${lists.join('')}</dataValidations>`;
  yield `</sheetData>${lists.length > 0 ? validations : ''}</worksheet>`;
}

/** Text is written as a string in a text cell, so it is no formula even after it has been edited. */
function cellXml(address: string, styled: StyledCell, column: ColumnLayout | undefined): string {
  const hasLook = typeof styled === 'object' && styled !== null && 'look' in styled;
  const cell = hasLook ? styled.cell : styled;
  const styles = STYLES[hasLook ? styled.look : 'plain'];
  const tag = (style: number, type: string, content: string) =>
    `<c r="${address}" s="${style}"${type && ` t="${type}"`}>${content}</c>`;

  if (cell === null || cell === '')
    return hasLook ? tag(styles[column?.format ?? 'general'], '', '') : '';
  if (typeof cell === 'string') {
    const content = escapeXml(cell.slice(0, MAX_CELL_LENGTH));
    return tag(styles.text, 'inlineStr', `<is><t xml:space="preserve">${content}</t></is>`);
  }
  if (typeof cell === 'number')
    return tag(
      styles[column?.format === 'text' ? 'text' : 'general'],
      '',
      `<v>${numberText(cell)}</v>`,
    );
  if (typeof cell === 'boolean') return tag(styles.general, 'b', `<v>${Number(cell)}</v>`);
  if ('wallMs' in cell)
    return tag(styles.time, '', `<v>${numberText((cell.wallMs - SERIAL_EPOCH_MS) / DAY_MS)}</v>`);
  return tag(
    styles.general,
    'e',
    `<v>${cell.error === NOT_CALCULATED ? '#N/A' : escapeXml(cell.error)}</v>`,
  );
}
