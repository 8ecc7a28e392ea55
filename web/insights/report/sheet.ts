import type { Pdf } from '../../kit/pdf.ts';

/** A4, in points. */
const PAGE = { width: 595.28, height: 841.89 };
export const MARGIN = 44;
export const WIDTH = PAGE.width - 2 * MARGIN;
const FOOT = PAGE.height - 36;
export const ROW = 16;

export const COLOURS = {
  text: '#1a1b1e',
  dim: '#5f6875',
  line: '#dfe3e8',
  panel: '#f4f6fa',
  ink: '#3b5bdb',
};

interface Look {
  size?: number;
  colour?: keyof typeof COLOURS;
  /** Longer text is cut short. */
  width?: number;
  alignRight?: boolean;
}

/** Pages that are filled from the top down. */
export class Sheet {
  y = MARGIN;

  constructor(readonly pdf: Pdf) {
    this.turn();
  }

  /** Turns the page unless there is this much room on it. */
  need(height: number): boolean {
    const isFull = this.y + height > FOOT - 12;
    if (isFull) this.turn();
    return isFull;
  }

  text(
    words: string,
    x: number,
    y: number,
    { size = 9, colour = 'text', width = WIDTH, alignRight }: Look = {},
  ) {
    const { document, measure, write } = this.pdf;
    // The font's dashes and apostrophes are as wide as a Chinese character.
    const letters = [...words.replace(/\s+/g, ' ').replace(/[—–−]/g, '-').replace(/’/g, "'")];
    let text = letters.join('');
    while (measure(text) * size > width && letters.pop()) text = `${letters.join('')}...`;
    document.fillColor(COLOURS[colour]);
    return write({ text, x: alignRight ? x + width - measure(text) * size : x, y, size });
  }

  /** Breaks at spaces, and between Chinese characters. */
  async paragraph(words: string, size = 8) {
    const lines = [''];
    for (const [piece] of words.matchAll(
      /\p{Script=Han}[，。；：、]?|[^\s\p{Script=Han}]+\s*|\s+/gu,
    )) {
      if (this.pdf.measure(lines.at(-1) + piece) * size > WIDTH) lines.push('');
      lines[lines.length - 1] += piece;
    }
    for (const line of lines) {
      this.need(1.6 * size);
      await this.text(line.trim(), MARGIN, this.y, { size, colour: 'dim' });
      this.y += 1.6 * size;
    }
  }

  rule(y = this.y, x = MARGIN, width = WIDTH) {
    this.pdf.document.rect(x, y, width, 0.5).fill(COLOURS.line);
  }

  async heading(words: string, roomBelow: number) {
    this.y += 16;
    this.need(22 + roomBelow);
    await this.text(words, MARGIN, this.y, { size: 11.5 });
    this.y += 22;
  }

  /** The first column is names and the others figures. Its headings come again on each page. */
  async table(headings: string[], rows: string[][], nameWidth: number) {
    const width = (WIDTH - nameWidth) / (headings.length - 1);
    const line = async (cells: string[], look: Look) => {
      for (const [place, cell] of cells.entries()) {
        const box = place === 0 ? { width: nameWidth - 6 } : { width: width - 2, alignRight: true };
        await this.text(cell, MARGIN + (place && nameWidth + (place - 1) * width + 2), this.y + 3, {
          ...look,
          ...box,
        });
      }
      this.y += ROW;
      this.rule();
    };
    const head = () => line(headings, { size: 7.5, colour: 'dim' });
    await head();
    for (const row of rows) {
      if (this.need(ROW)) await head();
      await line(row, { size: 8.5 });
    }
  }

  async feet(words: string) {
    const { document } = this.pdf;
    const { count } = document.bufferedPageRange();
    for (let page = 0; page < count; page++) {
      document.switchToPage(page);
      this.rule(FOOT - 6);
      await this.text(words, MARGIN, FOOT, { size: 7.5, colour: 'dim', width: WIDTH - 50 });
      await this.text(`${page + 1} / ${count}`, MARGIN, FOOT, {
        size: 7.5,
        colour: 'dim',
        alignRight: true,
      });
    }
  }

  private turn() {
    this.pdf.document.addPage({ size: [PAGE.width, PAGE.height], margin: 0 });
    this.y = MARGIN;
  }
}
