import fontAddress from '@fontsource/noto-sans-sc/files/noto-sans-sc-chinese-simplified-400-normal.woff';
import { create } from 'fontkit';
import PDFDocument from 'pdfkit';
import { blankCanvas } from './canvas.ts';

const PICTURE_PX = 64;

export type Pdf = Awaited<ReturnType<typeof startPdf>>;

/** A document with no pages yet, that writes both languages. */
export async function startPdf(options: PDFKit.PDFDocumentOptions = {}) {
  const response = await fetch(new URL(fontAddress, import.meta.url));
  if (!response.ok) throw new Error(`the font answered ${response.status}`);
  const fontBytes = new Uint8Array(await response.arrayBuffer());
  const glyphs = create(fontBytes);
  if (!('hasGlyphForCodePoint' in glyphs)) throw new Error('the font is a collection');
  const isCovered = (text: string) =>
    [...text].every((character) => glyphs.hasGlyphForCodePoint(character.codePointAt(0) ?? 0));

  // An empty name keeps the library from loading its default font.
  const document = new PDFDocument({ ...options, autoFirstPage: false, font: '' });
  const chunks: Uint8Array<ArrayBuffer>[] = [];
  document.on('data', (chunk) => chunks.push(chunk));
  const ended = new Promise((resolve) => document.on('end', resolve));
  document.font(fontBytes as Buffer);
  const ruler = blankCanvas(1, 1);
  /** At a size of 1. */
  const measure = (text: string) =>
    isCovered(text) ? document.fontSize(1).widthOfString(text) : ruler.measure(text);

  return {
    document,
    measure,
    /** The font has the common characters. A line with a rarer one is drawn by the browser, as a picture. */
    async write({ text, x, y, size }: { text: string; x: number; y: number; size: number }) {
      if (isCovered(text)) {
        document
          .fontSize(size)
          .text(text, x, y + 0.9 * size, { lineBreak: false, baseline: 'alphabetic' });
        return;
      }
      const canvas = blankCanvas(measure(text) * PICTURE_PX + 2, 1.2 * PICTURE_PX);
      canvas.write(text, 0, 0.9 * PICTURE_PX, PICTURE_PX);
      document.image(await canvas.png(), x, y, { height: 1.2 * size });
    },
    async finish(name: string) {
      document.end();
      await ended;
      return new File(chunks, name, { type: 'application/pdf' });
    },
  };
}
