import fc from "fast-check";
import { expect, test } from "vitest";
import { loadGuest } from "../support/guest.js";
import { expectSameState } from "../translator/same-state.js";

const POLLS = {
  "the tick count": "mov ax, 40h\nmov ds, ax\nagain: mov ax, [6Ch]\nsame: cmp ax, [6Ch]\nje same\ninc bx\njmp again",
  "INT 16h": "again: mov ah, 1\nint 16h\njz again\nmov ah, 0\nint 16h\ninc bx\njmp again",
  "INT 1Ah": "again: mov si, dx\nsame: mov ah, 0\nint 1Ah\ncmp dx, si\nje same\ninc bx\njmp again",
  "port 60h": "again: in al, 60h\ncmp al, 1Eh\njne again\ninc bx\nheld: in al, 60h\ncmp al, 1Eh\nje held\njmp again",
  "the retrace": "mov dx, 3DAh\nagain: in al, dx\ntest al, 8\njz again\ninc bx\njmp again",
};
const COUNTING = {
  "a register": "again: inc esi\njmp again",
  "the x87": "fld1\nfldz\nagain: fadd st0, st1\njmp again",
  memory: "again: add dword [count], 1\nxor ax, ax\njmp again\ncount: dd 0",
  "each line's blanking": "mov dx, 3DAh\nagain: in al, dx\ntest al, 1\njz again\ninc bx\njmp again",
  "how often the retrace is read": "mov dx, 3DAh\nagain: inc bx\nin al, dx\ntest al, 8\njz again\njmp again",
};

/** A tracer has every instruction run, and so shows what the result must be. */
function runBothWays(source) {
  return [false, true].map((isTraced) => {
    const { machine } = loadGuest(source, { translator: false, speed: 1000 });
    if (isTraced) machine.board.cpu.tracer = () => {};
    machine.schedule([{ seconds: 0.1, action: "press", key: "KeyA" }]);
    machine.run({ seconds: 0.3173 });
    return machine;
  });
}

test.each(Object.entries(POLLS))("a loop that polls %s is skipped, and nothing shows it", (_, source) => {
  const [free, traced] = runBothWays(source);
  expectSameState(free, traced);
  expect(free.registers.bx).toBeGreaterThan(0);
  expect(free.board.cpu.interpreter.steps).toBeLessThan(free.instructions / 10);
});

test.each(Object.entries(COUNTING))("a loop that depends on %s runs every pass", (_, source) => {
  const [free, traced] = runBothWays(source);
  expectSameState(free, traced);
  expect(free.board.cpu.interpreter.steps).toBeGreaterThan(free.instructions * 0.99);
});

/** What a wait for the retrace may do with the status besides, in ways that remember it or take time by it. */
const USES_OF_STATUS = [
  "",
  "mov bl, al",
  "xchg bl, al\nmov al, bl",
  "mov bh, bl\nmov bl, al",
  "xor bl, al",
  "mov [status], al",
  "test al, 1\njz even\nnop\neven:",
  "test al, 1\njz even\nxor cx, cx\njmp odd\neven: mov cx, 1\nnop\nodd:",
  "push ax\nin al, 60h\npop ax",
  "mov ah, al\nin al, dx\nor al, ah",
];

test("a wait for the retrace is in the right state wherever a run stops", () => {
  const agrees = (use, speed, mode, pieces) => {
    const source = `mov ax, ${mode}\nint 10h\nmov dx, 3DAh
      again: in al, dx\n${use}\ntest al, 8\njz again\ninc si\njmp again\nstatus: db 0`;
    const [free, traced] = [true, false].map((translator) => loadGuest(source, { translator, speed }).machine);
    traced.board.cpu.tracer = () => {};
    for (const instructions of pieces) {
      for (const machine of [free, traced]) machine.run({ instructions });
      expectSameState(free, traced);
    }
  };
  const speeds = fc.noBias(fc.integer({ min: 300, max: 9000 }));
  const pieces = fc.array(fc.noBias(fc.integer({ min: 1, max: 20_000 })), { minLength: 6, maxLength: 6 });
  const property = fc.property(
    fc.constantFrom(...USES_OF_STATUS),
    speeds,
    fc.constantFrom(3, 0x12, 0x13),
    pieces,
    agrees,
  );
  fc.assert(property, { seed: 1987, numRuns: 80 });
});
