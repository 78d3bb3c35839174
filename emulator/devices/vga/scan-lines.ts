// One function for each kind of pixel format. Each draws `columns` of the raster's line into `line`, from `left` on.
// It passes over the columns that `line` shows already, and returns whether it drew any.
import { isSameRange } from "../../core/words.js";
import { paintBytes, paintInterleaved, paintPlanar, paintText, textSource } from "./columns.js";
import { PixelFormat, type Raster } from "./raster.js";
import {
  Attribute,
  AttributeModeBit,
  Crtc,
  CURSOR_OFF,
  crtcWord,
  fontBlocks,
  fontOffset,
  GLYPH_STRIDE,
  ROW_SCAN,
  Sequencer,
} from "./registers.js";
import type { VgaState } from "./state.js";

const BLINKING = 0x80;
const SECOND_FONT = 0x08;
/** Blue on black is underlined, as on the monochrome adapter. */
const UNDERLINE_MASK = 0x77;
const UNDERLINED = 0x01;

export interface Scan {
  readonly raster: Raster;
  readonly planes: Int32Array;
  /** Whether `planes` holds a line's columns one after another, wrapping at its end. */
  readonly isLinear: boolean;
  readonly colours: Int32Array;
  readonly line: Int32Array;
  left: number;
  readonly columns: number;
  /** What each column of the picture was last drawn from, and where this line's begin. */
  readonly sources: Int32Array;
  firstSource: number;
  /** Whether `line` shows those sources, in these colours. */
  readonly isDrawn: boolean;
}

/** The bits of the frame counter that hide what blinks. */
enum Blinker {
  Cursor = 8,
  Characters = 16,
}

/** The frame counter, and the `Blinker`s that the lines drawn with it had. */
export interface Blinking {
  readonly frame: number;
  blinkers: number;
}

export function drawText(
  { raster, planes, colours, line, left, columns, sources, firstSource, isDrawn }: Scan,
  { crtc, attribute, sequencer }: VgaState,
  blinking: Blinking,
): boolean {
  const { rowScan, pixelsPerColumn } = raster;
  const blocks = fontBlocks(sequencer[Sequencer.CharacterMapSelect]);
  const [firstFont, secondFont] = [fontOffset(blocks[0]) + rowScan, fontOffset(blocks[1]) + rowScan];
  const blinkBit = attribute[Attribute.ModeControl] & AttributeModeBit.Blink ? BLINKING : 0;
  const joinsBoxes = attribute[Attribute.ModeControl] & AttributeModeBit.LineGraphics;
  const isUnderline = rowScan === (crtc[Crtc.UnderlineLocation] & ROW_SCAN);
  const cursorColumn = crossesCursor(crtc, rowScan) ? crtcWord(crtc, Crtc.CursorLocationHigh) - raster.address : -1;
  let drewAny = false;
  for (let column = 0; column < columns; column++) {
    const cell = planes[raster.offsetOf(column)];
    const character = cell & 0xff;
    const style = (cell >> 8) & 0xff;
    const glyphRow = (style & SECOND_FONT ? secondFont : firstFont) + character * GLYPH_STRIDE;
    // Nine dots. The box-drawing characters, C0h to DFh, repeat their eighth.
    let dots = (planes[glyphRow] >> 15) & 0x1fe;
    if (joinsBoxes && (character & 0xe0) === 0xc0) dots |= (dots >> 1) & 1;
    if (isUnderline && (style & UNDERLINE_MASK) === UNDERLINED) dots = 0x1ff;
    if (style & blinkBit) {
      blinking.blinkers |= Blinker.Characters;
      if (blinking.frame & Blinker.Characters) dots = 0;
    }
    if (column === cursorColumn) {
      blinking.blinkers |= Blinker.Cursor;
      if (!(blinking.frame & Blinker.Cursor)) dots = 0x1ff;
    }
    const source = textSource(dots, style & ~blinkBit);
    if (isDrawn && source === sources[firstSource + column]) continue;
    sources[firstSource + column] = source;
    drewAny = true;
    paintText(line, left + column * pixelsPerColumn, source, colours, pixelsPerColumn);
  }
  return drewAny;
}

function crossesCursor(crtc: Uint8Array, rowScan: number): boolean {
  const start = crtc[Crtc.CursorStart];
  return !(start & CURSOR_OFF) && rowScan >= (start & ROW_SCAN) && rowScan <= (crtc[Crtc.CursorEnd] & ROW_SCAN);
}

/** The formats with eight pixels to a column. */
export function drawBits({
  raster,
  planes,
  colours,
  line,
  left,
  columns,
  sources,
  firstSource,
  isDrawn,
}: Scan): boolean {
  const isPlanar = raster.format === PixelFormat.Planar;
  let drewAny = false;
  for (let column = 0; column < columns; column++) {
    const source = planes[raster.offsetOf(column)];
    if (isDrawn && source === sources[firstSource + column]) continue;
    sources[firstSource + column] = source;
    drewAny = true;
    if (isPlanar) paintPlanar(line, left + 8 * column, source, colours);
    else paintInterleaved(line, left + 8 * column, source, colours);
  }
  return drewAny;
}

/** The formats with a byte to a pixel. */
export function drawBytes(scan: Scan): boolean {
  const { raster, planes, isLinear, colours, line, left, columns, sources, firstSource, isDrawn } = scan;
  const wrap = planes.length - 1;
  const first = (raster.format === PixelFormat.Svga ? raster.address >> 2 : raster.address) & wrap;
  const isInOnePiece = isLinear && first + columns <= planes.length;
  if (isInOnePiece && !isDrawn) {
    sources.set(planes.subarray(first, first + columns), firstSource);
    paintBytes(line, left, planes, first, first + columns, colours);
    return true;
  }
  if (isInOnePiece && isSameRange(planes, first, sources, firstSource, columns)) return false;
  let drewAny = false;
  for (let column = 0; column < columns; column++) {
    const source = planes[isLinear ? (first + column) & wrap : raster.offsetOf(column)];
    const at = (firstSource + column) | 0;
    if (isDrawn && source === sources[at]) continue;
    sources[at] = source;
    drewAny = true;
    paintBytes(line, left + 4 * column, sources, at, at + 1, colours);
  }
  return drewAny;
}
