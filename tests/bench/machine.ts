import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { Machine } from "../../emulator/index.js";
import { assembleGuest, loadGuest } from "../support/guest.js";

interface Figure {
  name: string;
  value: number;
  unit: string;
  goal?: number;
}

const HELLO = "mov ah, 9\nmov dx, text\nint 21h\nint 20h\ntext: db 'Hello$'";
const MIB = 0x100000;
const POLLS = {
  "a key, through INT 16h": "again: mov ah, 1\nint 16h\njz again",
  "a key, through DOS": "again: mov ah, 0Bh\nint 21h\njmp again",
  "port 60h": "again: in al, 60h\ndec al\njnz again",
  "the tick, through INT 1Ah": "again: mov ah, 0\nint 1Ah\njmp again",
  "the tick in memory": "push 40h\npop ds\nagain: mov ax, [6Ch]\nsame: cmp ax, [6Ch]\nje same\njmp again",
  "the time, through DOS": "again: mov ah, 2Ch\nint 21h\njmp again",
  "the retrace": "mov dx, 3DAh\nagain: in al, dx\ntest al, 8\njz again\njmp again",
  "the retrace, counting the passes": "mov dx, 3DAh\nagain: inc bx\nin al, dx\ntest al, 8\njz again\njmp again",
  "the timer's count": "again: in al, 40h\njmp again",
  "port 61h": "again: in al, 61h\njmp again",
};

/** All threads' CPU time, which includes the garbage collector's. */
function cpuMs(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

/** Milliseconds for each call, in the best of five batches. */
function cost(calls: number, work: () => unknown, now: () => number = cpuMs): number {
  const batches = Array.from({ length: 5 }, () => {
    const start = now();
    for (let call = 0; call < calls; call++) work();
    return (now() - start) / calls;
  });
  return Math.min(...batches);
}

export async function measure(): Promise<Figure[]> {
  const files = { "HELLO.COM": assembleGuest(HELLO).bytes };
  const runHello = (): void => {
    const machine = new Machine({ files });
    machine.load("HELLO.COM");
    if (machine.run().reason !== "exit") throw new Error("HELLO.COM did not end");
  };
  setFlagsFromString("--expose-gc");
  const collectGarbage = runInNewContext("gc");
  const heldAfterAThousand = (): number => {
    for (let count = 0; count < 1000; count++) runHello();
    // Buffers are freed by the second collection.
    for (let count = 0; count < 2; count++) collectGarbage();
    const { heapUsed, external } = process.memoryUsage();
    return (heapUsed + external) / MIB;
  };
  const [first, , third] = [0, 1, 2].map(heldAfterAThousand);

  const { machine } = loadGuest("mov ax, 13h\nint 10h\nagain: inc word [8000h]\njmp again");
  machine.run({ seconds: 1 });
  const [snapshot, state] = [machine.snapshot(), machine.saveState()];

  return [
    {
      name: "A new machine that runs a small program",
      value: cost(200, runHello, () => performance.now()),
      unit: "ms",
      goal: 2,
    },
    { name: "The same, in the CPU time of all threads", value: cost(200, runHello), unit: "ms" },
    { name: "Growth in memory for each 1,000 more machines", value: Math.max(0, third - first) / 2, unit: "MiB" },
    { name: "Snapshot", value: cost(100, () => machine.snapshot()), unit: "ms", goal: 2 },
    { name: "Restore", value: cost(100, () => machine.restore(snapshot)), unit: "ms", goal: 2 },
    { name: "Saving a state", value: cost(5, () => machine.saveState()), unit: "ms" },
    { name: "Loading a state", value: cost(5, () => machine.loadState(state)), unit: "ms" },
    ...Object.entries(POLLS).map(([name, source]) => {
      const poller = loadGuest(source).machine;
      const msEachSecond = 60 * cost(60, () => poller.run({ seconds: 1 / 60 }));
      return { name: `Polling ${name}`, value: msEachSecond / 10, unit: "% of a core", goal: 5 };
    }),
  ];
}
