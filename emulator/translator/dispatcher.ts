import { ENTRIES_OFFSET, ENTRY_BYTES, ENTRY_COUNT } from "../core/layout.js";
import { Slot, slotAddress } from "../cpu/slots.js";
import type { Entry, Region } from "./profile.js";
import { EXIT_MASK, offsetOf, type Place, segmentBaseOf } from "./statements.js";
import { Code, compile, type HostFunction, Wasm } from "./wasm.js";

/** Engines cap the number of live modules. */
export const MOST_REGIONS = 2048;

enum Local {
  Target,
  Budget,
  Row,
  Count,
}

/** The type of a region's function. */
const TWO_PARAMETERS = 2;

/** A region's index in the upper half, and a label in the lower. No region has index 0, so 0 is no target. */
function targetOf({ region, label }: Entry): number {
  return (region.index << 16) | label;
}

/** The position of a place's two words in the table of entries: the place itself, and its target. */
function rowOf(place: Place): number {
  return 2 * ((segmentBaseOf(place) + offsetOf(place)) & (ENTRY_COUNT - 1));
}

/** As `rowOf` and `placeOf`: leaves the target of the entry at CS and the offset that `pushIp` pushes, or 0. */
export function findEntry(code: Code, rowLocal: number, pushIp: () => Code): void {
  code.slot(Slot.Cs);
  pushIp()
    .op(Wasm.Add)
    .with(Wasm.And, ENTRY_COUNT - 1);
  code.with(Wasm.Mul, ENTRY_BYTES).tee(rowLocal);
  code.access(Wasm.Load32, ENTRIES_OFFSET + 4).constant(0);
  code.get(rowLocal).access(Wasm.Load32, ENTRIES_OFFSET).slot(Slot.Cs).with(Wasm.Shl, 12);
  pushIp().op(Wasm.Or).op(Wasm.Equal).op(Wasm.Select);
}

/** Calls a region, and then the next for as long as each ends by a jump to a known entry. */
function dispatchLoop(): Code {
  const code = new Code();
  code.open(Wasm.Block).open(Wasm.Loop);
  code.constant(0).get(Local.Target).with(Wasm.Shr, 16).access(Wasm.Store32, slotAddress(Slot.ExitRegion));
  code.get(Local.Target).with(Wasm.And, 0xffff).get(Local.Budget);
  code.get(Local.Target).with(Wasm.Shr, 16).indexed(Wasm.CallIndirect, TWO_PARAMETERS).op(0).set(Local.Budget);
  code.slot(Slot.Exit).with(Wasm.And, EXIT_MASK).indexed(Wasm.BrIf, 1);
  findEntry(code, Local.Row, () => code.slot(Slot.Ip));
  code.tee(Local.Target).indexed(Wasm.BrIf, 0);
  return code.op(Wasm.End).op(Wasm.End).get(Local.Budget);
}

/** Passes control from region to region. It alone imports their table, since V8 keeps every importer alive. */
export class Dispatcher {
  private readonly table: WebAssembly.Table = new WebAssembly.Table({ element: "anyfunc", initial: MOST_REGIONS + 1 });
  private readonly rows: Int32Array;
  private readonly loop: HostFunction;

  constructor(memory: WebAssembly.Memory) {
    this.rows = new Int32Array(memory.buffer, ENTRIES_OFFSET, 2 * ENTRY_COUNT);
    const { table } = this;
    this.loop = compile({ parameters: 2, locals: Local.Count, code: dispatchLoop(), memory, table, imports: [] });
  }

  add({ index, run }: Region): void {
    this.table.set(index, run);
  }

  remove({ index }: Region): void {
    this.table.set(index, null);
  }

  /** An entry may take the row of another, which gets it back when it is next run from outside. */
  link(entry: Entry): void {
    this.rows[rowOf(entry.place)] = entry.place;
    this.rows[rowOf(entry.place) + 1] = targetOf(entry);
  }

  unlink({ place }: Entry): void {
    this.rows[rowOf(place) + 1] = 0;
  }

  /** Gives what is left of the budget. */
  run(entry: Entry, budget: number): number {
    this.link(entry);
    return this.loop(targetOf(entry), budget);
  }
}
