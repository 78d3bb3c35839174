import fc from "fast-check";
import { expect, test } from "vitest";
import { pcInMode } from "./pc.js";

const MODES = [0x01, 0x03, 0x04, 0x06, 0x07, 0x0d, 0x12, 0x13, 0x101, 0x102];
const FAMILIES = [0x10, 0x11, 0x12, 0x1c, 0x4f];
const byte = fc.oneof(fc.nat(0x31), fc.nat(0xff), fc.constantFrom(0, 0x7f, 0x80, 0xff));
const word = fc.tuple(byte, byte).map(([high, low]) => (high << 8) | low);
// ES keeps the services' writes away from the program that calls them.
const values = fc.record({
  bx: word,
  cx: word,
  dx: word,
  si: word,
  di: word,
  bp: word,
  es: fc.constantFrom(0x8000, 0xa000, 0xb800),
});
const videoCall = fc.tuple(fc.oneof(fc.nat(0x1c), fc.constantFrom(...FAMILIES)), byte, values);

const action = fc.oneof(
  videoCall.map(
    ([ah, al, rest]) =>
      (pc) =>
        pc.video((ah << 8) | al, ah === 0x13 ? { ...rest, cx: rest.cx & 0xff } : rest),
  ),
  fc
    .tuple(
      fc.nat(0x32).filter((ax) => ![0x0c, 0x14, 0x17].includes(ax)),
      values,
    )
    .map(
      ([ax, rest]) =>
        (pc) =>
          pc.mouse(ax, rest),
    ),
  fc.tuple(fc.constantFrom(0x3b4, 0x3c4, 0x3ce, 0x3d4), fc.nat(0x19), byte).map(
    ([port, ...pair]) =>
      (pc) =>
        pc.set(port, [pair]),
  ),
  fc.tuple(fc.integer({ min: 0x3b0, max: 0x3df }), byte).map(
    ([port, value]) =>
      (pc) =>
        pc.out(port, value, pc.in(port)),
  ),
  fc.tuple(fc.constantFrom(0x449, 0x44a, 0x44b, 0x44d, 0x462, 0x484, 0x485, 0x489), byte).map(
    ([at, value]) =>
      (pc) =>
        pc.memory.write8(at, value),
  ),
  fc.tuple(fc.nat(1200), fc.nat(900)).map(
    ([x, y]) =>
      (pc) =>
        pc.point(x - 100, y - 100),
  ),
);

test("any registers, ports and data area still give a picture, which a saved state repeats", () => {
  const run = (mode, actions) => {
    const pc = pcInMode(mode);
    for (const act of actions) act(pc);
    const { width, height, rgba } = pc.machine.screen();
    const picture = Buffer.from(rgba);
    expect(picture.length).toBe(4 * width * height);
    expect(width * height).toBeGreaterThan(0);
    const text = pc.machine.screenText();
    const other = pcInMode(0x12).machine;
    other.loadState(pc.machine.saveState());
    expect([picture.equals(Buffer.from(other.screen().rgba)), other.screenText()]).toEqual([true, text]);
  };
  const actions = fc.array(action, { minLength: 60, maxLength: 60 });
  fc.assert(fc.property(fc.constantFrom(...MODES), actions, run), {
    seed: 1,
    numRuns: Number(process.env.RUNS ?? 25),
    endOnFailure: true,
  });
});

const scribble = fc.tuple(fc.constantFrom(0xa0000, 0xb0000, 0xb8000), fc.nat(0x7fff), byte).map(
  ([base, offset, value]) =>
    (pc) =>
      pc.memory.write8(base + (offset & 1 ? offset : offset >> 4), value),
);
const wait = fc.constantFrom(0.3, 1, 8).map((frames) => (pc) => pc.waitFrames(frames));

test("a picture that is kept up step by step is the one drawn afresh, and names the rows that changed", () => {
  const run = (mode, actions) => {
    const pc = pcInMode(mode);
    const other = pcInMode(0x12).machine;
    let [last, shown] = [{}, undefined];
    for (const act of actions) {
      act(pc);
      const frame = pc.machine.screen();
      const picture = Buffer.from(frame.rgba.buffer);
      if (frame.rgba !== last.rgba) shown = Buffer.from(picture);
      const rowBytes = 4 * frame.width;
      frame.rowVersions.forEach((version, y) => {
        if (version > last.version) picture.copy(shown, y * rowBytes, y * rowBytes, (y + 1) * rowBytes);
      });
      last = frame;
      // A machine whose buffer was sent away must draw everything again.
      const { buffer } = other.screen().rgba;
      structuredClone(buffer, { transfer: [buffer] });
      other.restore(pc.machine.snapshot());
      const copies = [shown, other.screen().rgba, new Uint8Array(pc.machine.keepScreen().pixels().buffer)];
      expect(copies.map((copy) => picture.equals(Buffer.from(copy)))).toEqual([true, true, true]);
      expect(pc.machine.screen().version).toBe(frame.version);
    }
  };
  const actions = fc.array(fc.oneof(action, scribble, wait), { minLength: 25, maxLength: 25 });
  for (const mode of MODES) {
    const options = { seed: mode, numRuns: Number(process.env.RUNS ?? 1), endOnFailure: true };
    fc.assert(fc.property(fc.constant(mode), actions, run), options);
  }
});

test.each([3, 0x12, 0x13])(
  "mode %i gives its unchanged picture again after a host has sent the buffer away",
  (mode) => {
    const { machine } = pcInMode(mode);
    const { buffer } = machine.screen().rgba;
    const sent = Buffer.from(structuredClone(buffer, { transfer: [buffer] }));
    expect(sent.equals(Buffer.from(machine.screen().rgba))).toBe(true);
  },
);
