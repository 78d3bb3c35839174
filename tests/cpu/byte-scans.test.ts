import fc from "fast-check";
import { expect, test } from "vitest";
import { loadGuest } from "../support/guest.js";

const word = fc.oneof(fc.nat(300), fc.integer({ min: 0xff00, max: 0xffff }));
const scans = fc.record({
  prefix: fc.constantFrom("repe", "repne"),
  direction: fc.constantFrom("cld", "std"),
  wanted: fc.nat(1),
  start: word,
  count: word,
  marks: fc.array(word, { maxLength: 3 }),
  firstStop: fc.integer({ min: 1, max: 400 }),
});

// A tracer has each round run alone, and so shows what the result must be.
test("a repeated SCASB passes over many bytes at once, and ends as if it had looked at each", () => {
  const agrees = ({ prefix, direction, wanted, start, count, marks, firstStop }) => {
    const source = `cli\nmov ax, 3000h\nmov es, ax\n${marks.map((at) => `mov byte [es:${at}], 1`).join("\n")}
      mov al, ${wanted}\nmov di, ${start}\nmov cx, ${count}\n${direction}\n${prefix} scasb\nhlt`;
    const [free, traced] = [0, 1].map(() => loadGuest(source, { translator: false }).machine);
    traced.board.cpu.tracer = () => {};
    for (const instructions of [firstStop, 100_000]) {
      const states = [free, traced].map((machine) => {
        machine.run({ instructions });
        const { di, cx, ip, flags } = machine.registers;
        return { di, cx, ip, flags, instructions: machine.instructions };
      });
      expect(states[0]).toEqual(states[1]);
    }
  };
  fc.assert(fc.property(scans, agrees), { seed: 1978, numRuns: 150 });
});
