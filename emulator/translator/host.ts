import type { Cpu } from "../cpu/cpu.js";
import type { Width } from "../cpu/instruction.js";
import { Slot } from "../cpu/slots.js";
import { offsetOf, type Place, placeOf, segmentBaseOf } from "./statements.js";

/** What translated code calls. */
export interface Host {
  /** Runs `count` instructions from `place` on. Gives the new budget, or 0 if they did not get to `end`. */
  readonly interpret: (budget: number, place: number, count: number, end: number) => number;
  /** The same, for instructions that keep changing. */
  readonly runVolatile: Host["interpret"];
  readonly read: (width: number, address: number) => number;
  /** Gives back the address, since every function here has a result. */
  readonly write: (width: number, address: number, value: number) => number;
}

/** Translated code's budget is the clock's, less the interpreter's floor. */
export function createHost({ clock, interpreter, evaluator }: Cpu, runVolatile: (count: number) => void): Host {
  const { slots } = evaluator;
  const begin = (budget: number, place: Place): void => {
    clock.budget = budget + interpreter.floor;
    slots[Slot.Cs] = segmentBaseOf(place);
    slots[Slot.Ip] = offsetOf(place);
  };
  const finish = (end: Place): number => {
    if (placeOf(slots[Slot.Cs], slots[Slot.Ip]) !== end || clock.budget < interpreter.floor) interpreter.pause();
    return clock.budget - interpreter.floor;
  };
  return {
    interpret(budget: number, place: Place, count: number, end: Place): number {
      begin(budget, place);
      interpreter.runUntilJump(count, true);
      return finish(end);
    },
    runVolatile(budget: number, place: Place, count: number, end: Place): number {
      begin(budget, place);
      runVolatile(count);
      return finish(end);
    },
    read: (width: number, address: number): number => evaluator.load(width as Width, address),
    write(width: number, address: number, value: number): number {
      evaluator.store(width as Width, address, value);
      return address;
    },
  };
}
