import { expect } from "vitest";

export function expectSameState(translated, interpreted) {
  const [{ memory, vga, ...rest }, expected] = [translated.snapshot(), interpreted.snapshot()];
  const { memory: expectedMemory, vga: expectedVga, ...expectedRest } = expected;
  expect(rest.cpu).toEqual(expectedRest.cpu);
  expect([rest.clock, rest.x87, rest.pic, rest.pit]).toEqual([
    expected.clock,
    expected.x87,
    expected.pic,
    expected.pit,
  ]);
  expect(Buffer.compare(memory.ram, expectedMemory.ram), "memory").toBe(0);
  for (const [name, value] of Object.entries(vga)) {
    if (ArrayBuffer.isView(value)) {
      expect(Buffer.compare(Buffer.from(value.buffer), Buffer.from(expectedVga[name].buffer)), name).toBe(0);
    }
  }
}
