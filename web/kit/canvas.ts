const FAMILY = getComputedStyle(document.body).fontFamily;

/** A white canvas that writes in black, in the console's own fonts. */
export function blankCanvas(width: number, height: number) {
  const canvas = new OffscreenCanvas(Math.ceil(width), Math.ceil(height));
  const context = canvas.getContext('2d');
  if (!context) throw new Error('this browser cannot draw');
  context.fillStyle = 'white';
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.fillStyle = 'black';
  return {
    context,
    measure(text: string) {
      context.font = `100px ${FAMILY}`;
      return context.measureText(text).width / 100;
    },
    write(text: string, x: number, baseline: number, size: number, maxWidth?: number) {
      context.font = `${size}px ${FAMILY}`;
      context.fillText(text, x, baseline, maxWidth);
    },
    png: async () => (await canvas.convertToBlob({ type: 'image/png' })).arrayBuffer(),
  };
}
