import {
  Attribute,
  AttributeModeBit,
  Crtc,
  CrtcModeBit,
  DOUBLE_SCAN,
  DOUBLEWORD_MODE,
  displayedLines,
  dotsPerCharacter,
  Graphics,
  GraphicsModeBit,
  ROW_SCAN,
} from "./registers.js";
import type { VgaState } from "./state.js";

const SVGA_MAX_COLUMNS = 1024 / 4;
const SVGA_MAX_HEIGHT = 768;
/** No monitor shows more character clocks or lines, whatever the CRTC asks for. */
const MAX_COLUMNS = 132;
const MAX_LINES = 1024;

/** How the four bytes that the CRTC fetches become pixels. */
export enum PixelFormat {
  Text,
  Planar,
  /** Two bits a pixel, as CGA has them. */
  Interleaved,
  /** A byte a pixel. */
  Packed,
  /** A byte a pixel from the super VGA's memory. */
  Svga,
}

/**
 * The CRTC's walk through video memory, for a picture at the mode's own size: lines that the VGA merely repeats
 * appear once. `seek` moves to a line.
 */
export class Raster {
  readonly format: PixelFormat;
  readonly width: number;
  readonly height: number;
  readonly columns: number;
  readonly pixelsPerColumn: number;
  /** The CRTC's address counter at the left of the line, and which line of its character row it is. */
  address = 0;
  rowScan = 0;
  /** Pixels that the line is moved to the left. */
  panning = 0;
  private readonly doubling: number;
  readonly rowHeight: number;
  private readonly scanLinesPerLine: number;
  private readonly addressShift: number;
  /** The bits of a plane offset that come from the address counter, and the value of the others. */
  private readonly addressMask: number;
  private rowScanBits = 0;

  constructor(
    private readonly state: VgaState,
    private readonly startAddress: number,
    isSvga: boolean,
  ) {
    const { crtc, sequencer, svga } = state;
    const modeControl = crtc[Crtc.ModeControl];
    this.format = isSvga ? PixelFormat.Svga : formatOf(state);
    const isText = this.format === PixelFormat.Text;
    const columns = isSvga ? svga.width >> 2 : crtc[Crtc.HorizontalDisplayEnd] + 1;
    this.columns = bounded(columns, isSvga ? SVGA_MAX_COLUMNS : MAX_COLUMNS);
    this.pixelsPerColumn = isText ? dotsPerCharacter(sequencer) : this.hasBytePixels ? 4 : 8;
    this.doubling = crtc[Crtc.MaximumScanLine] & DOUBLE_SCAN ? 2 : 1;
    this.rowHeight = (crtc[Crtc.MaximumScanLine] & ROW_SCAN) + 1;
    const rowLinesDiffer = isText || !(modeControl & CrtcModeBit.Address13);
    this.scanLinesPerLine = this.doubling * (rowLinesDiffer ? 1 : this.rowHeight);
    const isDoubleword = crtc[Crtc.UnderlineLocation] & DOUBLEWORD_MODE;
    this.addressShift = isDoubleword ? 2 : modeControl & CrtcModeBit.ByteMode ? 0 : 1;
    this.addressMask = 0xffff ^ ((~modeControl & (CrtcModeBit.Address13 | CrtcModeBit.Address14)) << 13);
    const height = Math.ceil(Math.min(displayedLines(crtc), MAX_LINES) / this.scanLinesPerLine);
    this.width = this.columns * this.pixelsPerColumn;
    this.height = isSvga ? bounded(svga.height, SVGA_MAX_HEIGHT) : height;
  }

  get hasBytePixels(): boolean {
    return this.format === PixelFormat.Packed || this.format === PixelFormat.Svga;
  }

  /** Whether it fetches the bytes that the CPU writes with chain 4, in their order. */
  get isChained(): boolean {
    return this.format === PixelFormat.Packed && this.addressShift === 2 && this.addressMask === 0xffff;
  }

  seek(y: number): void {
    const { crtc, attribute, svga } = this.state;
    if (this.format === PixelFormat.Svga) {
      this.address = svga.start + y * svga.pitch;
      this.panning = this.address & 3;
      return;
    }
    // Below the line compare, the display starts again from address 0: a split screen.
    const splitLine = lineCompare(crtc) + 1;
    const scanLine = y * this.scanLinesPerLine;
    const isSplit = scanLine >= splitLine;
    const isPanned = !isSplit || !(attribute[Attribute.ModeControl] & AttributeModeBit.SplitScreenUnpanned);
    const preset = crtc[Crtc.PresetRowScan];
    const line = Math.floor((isSplit ? scanLine - splitLine : scanLine) / this.doubling);
    const rowLines = isSplit ? line : line + (preset & ROW_SCAN);
    const start = (isSplit ? 0 : this.startAddress) + (isPanned ? (preset >> 5) & 3 : 0);
    this.address = start + Math.floor(rowLines / this.rowHeight) * 2 * crtc[Crtc.Offset];
    this.rowScan = rowLines % this.rowHeight;
    this.rowScanBits = (this.rowScan << 13) & ~this.addressMask & 0xffff;
    this.panning = isPanned ? this.pannedPixels(attribute[Attribute.HorizontalPanning] & 0xf) : 0;
  }

  /** Where in the planes a column of this line lies. */
  offsetOf(column: number): number {
    return (((this.address + column) << this.addressShift) & this.addressMask) | this.rowScanBits;
  }

  /** Which plane holds a pixel of a column, or the first that does. */
  planeOf(pixel: number): number {
    if (this.format === PixelFormat.Packed) return pixel;
    return this.format === PixelFormat.Interleaved ? pixel >> 2 : 0;
  }

  private pannedPixels(value: number): number {
    if (value > 7) return 0;
    if (this.pixelsPerColumn === 9) return value + 1;
    return this.format === PixelFormat.Packed ? value >> 1 : value;
  }
}

function bounded(size: number, limit: number): number {
  return Math.max(1, Math.min(size | 0, limit));
}

function formatOf({ attribute, graphics }: VgaState): PixelFormat {
  if (!(attribute[Attribute.ModeControl] & AttributeModeBit.Graphics)) return PixelFormat.Text;
  if (graphics[Graphics.Mode] & GraphicsModeBit.Shift256) return PixelFormat.Packed;
  return graphics[Graphics.Mode] & GraphicsModeBit.ShiftInterleave ? PixelFormat.Interleaved : PixelFormat.Planar;
}

function lineCompare(crtc: Uint8Array): number {
  return crtc[Crtc.LineCompare] | ((crtc[Crtc.Overflow] & 0x10) << 4) | ((crtc[Crtc.MaximumScanLine] & 0x40) << 3);
}
