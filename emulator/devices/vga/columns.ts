// A column is what the CRTC fetches at once. Its source, a word, and the colours decide all its pixels.
// A painter draws them from `x` on. Painters are written out, and add with `| 0` against overflow checks.
import { PixelFormat, type Raster } from "./raster.js";

/** A text column's source: nine dots, and the attribute that colours them. */
export function textSource(dots: number, style: number): number {
  return (dots << 8) | style;
}

export function paintText(pixels: Int32Array, x: number, source: number, colours: Int32Array, dots: number): void {
  const paper = colours[(source >> 4) & 0xf];
  const ink = colours[source & 0xf] ^ paper;
  pixels[x] = paper ^ (ink & ((source << 15) >> 31));
  pixels[(x + 1) | 0] = paper ^ (ink & ((source << 16) >> 31));
  pixels[(x + 2) | 0] = paper ^ (ink & ((source << 17) >> 31));
  pixels[(x + 3) | 0] = paper ^ (ink & ((source << 18) >> 31));
  pixels[(x + 4) | 0] = paper ^ (ink & ((source << 19) >> 31));
  pixels[(x + 5) | 0] = paper ^ (ink & ((source << 20) >> 31));
  pixels[(x + 6) | 0] = paper ^ (ink & ((source << 21) >> 31));
  pixels[(x + 7) | 0] = paper ^ (ink & ((source << 22) >> 31));
  if (dots === 9) pixels[(x + 8) | 0] = paper ^ (ink & ((source << 23) >> 31));
}

/** The colour of the pixel at one bit of the four planes' bytes. The product gathers the four bits at the top. */
export function planarPixel(data: number, bit: number): number {
  return Math.imul((data >> bit) & 0x01010101, 0x10204080) >>> 28;
}

export function paintPlanar(pixels: Int32Array, x: number, source: number, colours: Int32Array): void {
  pixels[x] = colours[planarPixel(source, 7)];
  pixels[(x + 1) | 0] = colours[planarPixel(source, 6)];
  pixels[(x + 2) | 0] = colours[planarPixel(source, 5)];
  pixels[(x + 3) | 0] = colours[planarPixel(source, 4)];
  pixels[(x + 4) | 0] = colours[planarPixel(source, 3)];
  pixels[(x + 5) | 0] = colours[planarPixel(source, 2)];
  pixels[(x + 6) | 0] = colours[planarPixel(source, 1)];
  pixels[(x + 7) | 0] = colours[planarPixel(source, 0)];
}

/** Planes 0 and 1 give four pixels each, and planes 2 and 3 their upper two bits. */
function interleavedPixel(data: number, pixel: number): number {
  const bits = data >> (2 * (pixel ^ 3));
  return (bits & 3) | ((bits >> 14) & 0xc);
}

export function paintInterleaved(pixels: Int32Array, x: number, source: number, colours: Int32Array): void {
  for (let pixel = 0; pixel < 8; pixel++) pixels[x + pixel] = colours[interleavedPixel(source, pixel)];
}

/** Draws the columns of bytes whose sources lie from `start` to before `end`. */
export function paintBytes(
  pixels: Int32Array,
  left: number,
  sources: Int32Array,
  start: number,
  end: number,
  colours: Int32Array,
): void {
  for (let at = start | 0, x = left | 0; at < end; at++, x = (x + 4) | 0) {
    const source = sources[at];
    const first = colours[source & 0xff];
    const second = colours[(source >> 8) & 0xff];
    const third = colours[(source >> 16) & 0xff];
    const fourth = colours[source >>> 24];
    pixels[x] = first;
    pixels[(x + 1) | 0] = second;
    pixels[(x + 2) | 0] = third;
    pixels[(x + 3) | 0] = fourth;
  }
}

/** A whole picture, from the sources of its columns. */
export function paintAll(raster: Raster, sources: Int32Array, colours: Int32Array): Int32Array {
  const { format, pixelsPerColumn: dots } = raster;
  const pixels = new Int32Array(sources.length * dots);
  if (raster.hasBytePixels) paintBytes(pixels, 0, sources, 0, sources.length, colours);
  else {
    const paint =
      format === PixelFormat.Text ? paintText : format === PixelFormat.Planar ? paintPlanar : paintInterleaved;
    for (let at = 0; at < sources.length; at++) paint(pixels, at * dots, sources[at], colours, dots);
  }
  return pixels;
}

/** One pixel's value among a column's four bytes, or in a text mode its character and attribute. */
export function pixelIn(format: PixelFormat, data: number, pixel: number): number {
  if (format === PixelFormat.Text) return data & 0xffff;
  if (format === PixelFormat.Planar) return planarPixel(data, 7 - pixel);
  return format === PixelFormat.Interleaved ? interleavedPixel(data, pixel) : (data >> (8 * pixel)) & 0xff;
}
