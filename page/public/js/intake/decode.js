// Pictures that the browser can decode and floodq's reader cannot, such as an iPhone's HEIC, or AVIF.

/** A photo's PNG must stay within what a server takes. */
const MAX_PIXELS = 4e6;
const PNG_OR_JPEG = [0x8950, 0xffd8];

/** @type {(file: Blob) => Promise<Blob>} A PNG of such a picture. Any other file is left as it is. */
export async function decoded(file) {
  const start = await file.slice(0, 2).arrayBuffer();
  if (start.byteLength < 2 || PNG_OR_JPEG.includes(new DataView(start).getUint16(0))) return file;
  const picture = await createImageBitmap(file).catch(() => undefined);
  if (!picture) return file;
  const scale = Math.min(1, Math.sqrt(MAX_PIXELS / (picture.width * picture.height)));
  const canvas = new OffscreenCanvas(Math.ceil(picture.width * scale), Math.ceil(picture.height * scale));
  const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.imageSmoothingQuality = "high";
  pen.drawImage(picture, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}
