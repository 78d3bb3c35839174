import type { Clock } from "../../core/clock.js";
import type { Flicker } from "../../core/ports.js";
import {
  ClockingBit,
  Crtc,
  crtcWord,
  displayedLines,
  dotsPerCharacter,
  Sequencer,
  verticalValue,
} from "./registers.js";
import type { VgaState } from "./state.js";

/** Dots a millisecond, by Miscellaneous Output's clock select. The third is a super VGA's, for 800x600. */
const DOT_CLOCKS: readonly number[] = [25175, 28322, 40000, 25175];

/** A flicker is said to end this much early, so that rounding cannot put its end too late. */
const ROUNDING_LINES = 0.1;

enum Status {
  DisplayDisabled = 0x01,
  VerticalRetrace = 0x08,
}

/** Where the monitor's beam is. It follows from the time whenever someone asks, so it needs no events. */
export class Beam {
  displayedLines = 1;
  private framesPerMs = 1;
  private totalLines = 1;
  private retraceStart = 0;
  private retraceEnd = 0;
  /** The part of a line that shows pixels. */
  private displayedFraction = 1;

  constructor(
    private readonly state: VgaState,
    private readonly clock: Clock,
  ) {}

  /** Takes the timing from the registers. */
  retime(): void {
    const { crtc, sequencer, miscOutput } = this.state;
    const characters = crtc[Crtc.HorizontalTotal] + 5;
    const divider = sequencer[Sequencer.ClockingMode] & ClockingBit.HalfDotClock ? 2 : 1;
    this.displayedFraction = (crtc[Crtc.HorizontalDisplayEnd] + 1) / characters;
    this.totalLines = verticalValue(crtc, Crtc.VerticalTotal, 0, 5) + 2;
    const dots = divider * characters * dotsPerCharacter(sequencer) * this.totalLines;
    this.framesPerMs = DOT_CLOCKS[(miscOutput >> 2) & 3] / dots;
    this.displayedLines = displayedLines(crtc);
    this.retraceStart = verticalValue(crtc, Crtc.VerticalRetraceStart, 2, 7);
    // The retrace ends at the next line whose low four bits match.
    this.retraceEnd = this.retraceStart + ((crtc[Crtc.VerticalRetraceEnd] - this.retraceStart) & 0xf || 16);
  }

  get frame(): number {
    return Math.floor(this.clock.now * this.framesPerMs);
  }

  /** The scan line, with the way along it as the fraction. */
  get line(): number {
    const frames = this.clock.now * this.framesPerMs;
    return (frames - Math.floor(frames)) * this.totalLines;
  }

  /** Input Status 1. */
  get status(): number {
    const line = this.line;
    if (line >= this.retraceStart && line < this.retraceEnd) return Status.VerticalRetrace | Status.DisplayDisabled;
    const isBlank = line >= this.displayedLines || line - Math.floor(line) >= this.displayedFraction;
    return isBlank ? Status.DisplayDisabled : 0;
  }

  /** Between the edges of the vertical retrace, only each line's blanking changes the status, and only in the picture. */
  get flicker(): Flicker {
    const { line, totalLines } = this;
    const end = Math.min(...[this.retraceStart, this.retraceEnd, totalLines].filter((each) => each > line));
    const untilMs = this.clock.now + (end - line - ROUNDING_LINES) / totalLines / this.framesPerMs;
    return { bit: line < this.displayedLines ? Status.DisplayDisabled : 0, untilMs };
  }

  /** The start address on display: the register as it was at the start of the latest vertical retrace. */
  get startAddress(): number {
    const { crtc, latchedStart, startWrittenMs } = this.state;
    const isLatched = this.retracesBefore(this.clock.now) !== this.retracesBefore(startWrittenMs);
    return isLatched ? crtcWord(crtc, Crtc.StartAddressHigh) : latchedStart;
  }

  /** Before the register is written: keeps showing the old address until the next retrace. */
  holdStartAddress(): void {
    this.state.latchedStart = this.startAddress;
    this.state.startWrittenMs = this.clock.now;
  }

  /** Shows the register's address at once. */
  latchStartAddress(): void {
    this.state.latchedStart = crtcWord(this.state.crtc, Crtc.StartAddressHigh);
  }

  private retracesBefore(ms: number): number {
    return Math.floor(ms * this.framesPerMs - this.retraceStart / this.totalLines);
  }
}
