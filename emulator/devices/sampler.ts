const VOLUME = 0.4;
/** The small cone follows neither a constant level nor the carrier of pulse-width sound. */
const LOW_CUT_HZ = 40;
const HIGH_CUT_HZ = 9000;
/** Below the last bit of a 16-bit sample. */
const INAUDIBLE = 1e-6;
const FIRST_CAPACITY = 4096;

/**
 * Turns a signal of zeroes and ones into samples. Each sample starts as the signal's mean over its time, so edges
 * between samples keep their place. Filters then round the edges and let a constant level fade, so nothing clicks.
 */
export class Sampler {
  private readonly clocksPerSample: number;
  private readonly smoothing: number;
  private readonly fading: number;
  private samples: Float32Array = new Float32Array(FIRST_CAPACITY);
  private length = 0;
  /** The sample in the making: the clocks that it has covered, and the signal's sum over them. */
  private covered = 0;
  private sum = 0;
  private smooth = 0;
  private smoother = 0;
  private offset = 0;

  constructor(sampleRate: number, clockRate: number) {
    const filterStep = (hertz: number): number => 1 - Math.exp((-2 * Math.PI * hertz) / sampleRate);
    this.clocksPerSample = clockRate / sampleRate;
    this.smoothing = filterStep(HIGH_CUT_HZ);
    this.fading = filterStep(LOW_CUT_HZ);
  }

  /** The signal stays at `level` for this many clocks. */
  hold(level: number, clocks: number): void {
    let left = clocks;
    // Most of the time the cone is at rest, and whole samples of silence need no filters.
    if (this.offset === level && this.smoother === level && Math.abs(this.sum - level * this.covered) < INAUDIBLE) {
      const count = Math.floor(left / this.clocksPerSample);
      this.makeRoom(count);
      this.samples.fill(0, this.length, this.length + count);
      this.length += count;
      left -= count * this.clocksPerSample;
    }
    while (this.covered + left >= this.clocksPerSample) {
      const part = this.clocksPerSample - this.covered;
      this.emit((this.sum + level * part) / this.clocksPerSample);
      left -= part;
      this.covered = 0;
      this.sum = 0;
    }
    this.covered += left;
    this.sum += level * left;
  }

  take(): Float32Array {
    const samples = this.samples.slice(0, this.length);
    this.length = 0;
    return samples;
  }

  private makeRoom(count: number): void {
    if (this.length + count <= this.samples.length) return;
    const longer = new Float32Array(2 * (this.length + count));
    longer.set(this.samples);
    this.samples = longer;
  }

  private emit(mean: number): void {
    this.smooth += this.smoothing * (mean - this.smooth);
    this.smoother += this.smoothing * (this.smooth - this.smoother);
    this.offset += this.fading * (this.smoother - this.offset);
    if (Math.abs(mean - this.offset) + Math.abs(mean - this.smoother) < INAUDIBLE) {
      this.smooth = this.smoother = this.offset = mean;
    }
    this.makeRoom(1);
    this.samples[this.length++] = VOLUME * (this.smoother - this.offset);
  }
}
