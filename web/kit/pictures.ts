import type { ImageField } from '../../server/contract/fields.ts';
import { IMAGE_MIME, imageFault, imageTypeOf } from '../../server/contract/images.ts';

const JPEG_QUALITIES = [0.9, 0.8, 0.65, 0.5, 0.3, 0.1];

/** What is wrong with a file for this field, and whether the browser could make it right. */
export async function judgePicture(field: ImageField, file: Blob) {
  const type = imageTypeOf(new Uint8Array(await file.slice(0, 8).arrayBuffer()));
  const size = await createImageBitmap(file).catch(() => undefined);
  return {
    fault: imageFault(field, { type, byteCount: file.size, size }),
    fixable: size !== undefined,
  };
}

/** The longer side of a picture that may have any shape. */
const FREE_SIDE_PX = 1200;

/** A person's photo is cropped to its middle square. A logo, which may be a PNG, and others are shrunk whole. */
export async function fitPicture({ sidePx, maxKb, types }: ImageField, file: Blob): Promise<Blob> {
  const picture = await createImageBitmap(file);
  const { width, height } = picture;
  const isLogo = types.includes('png');
  const scale = sidePx
    ? sidePx / (isLogo ? Math.max(width, height) : Math.min(width, height))
    : Math.min(1, FREE_SIDE_PX / Math.max(width, height));
  const canvas = new OffscreenCanvas(
    sidePx ?? Math.ceil(width * scale),
    sidePx ?? Math.ceil(height * scale),
  );
  const context = canvas.getContext('2d');
  if (!context) return file;
  context.imageSmoothingQuality = 'high';
  context.drawImage(
    picture,
    (canvas.width - width * scale) / 2,
    (canvas.height - height * scale) / 2,
    width * scale,
    height * scale,
  );

  let fitted = isLogo ? await canvas.convertToBlob({ type: IMAGE_MIME.png }) : undefined;
  // A JPEG has no transparency, and would show it as black.
  context.globalCompositeOperation = 'destination-over';
  context.fillStyle = 'white';
  context.fillRect(0, 0, canvas.width, canvas.height);
  for (const quality of JPEG_QUALITIES) {
    if (fitted && fitted.size <= maxKb * 1024) break;
    fitted = await canvas.convertToBlob({ type: IMAGE_MIME.jpg, quality });
  }
  return fitted ?? file;
}
