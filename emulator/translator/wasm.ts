// Just enough of WebAssembly's binary format for modules that hold one function over 32-bit integers.
import { type Slot, slotAddress } from "../cpu/slots.js";

export enum Wasm {
  Block = 0x02,
  Loop = 0x03,
  If = 0x04,
  End = 0x0b,
  Br = 0x0c,
  BrIf = 0x0d,
  BrTable = 0x0e,
  Return = 0x0f,
  Call = 0x10,
  CallIndirect = 0x11,
  Drop = 0x1a,
  Select = 0x1b,
  LocalGet = 0x20,
  LocalSet = 0x21,
  LocalTee = 0x22,
  Load32 = 0x28,
  Load8 = 0x2d,
  Load16 = 0x2f,
  Store32 = 0x36,
  Store8 = 0x3a,
  Store16 = 0x3b,
  Const = 0x41,
  Const64 = 0x42,
  IsZero = 0x45,
  Equal = 0x46,
  Less = 0x48,
  Below = 0x49,
  Above = 0x4b,
  CountLeadingZeros = 0x67,
  CountOnes = 0x69,
  Add = 0x6a,
  Sub = 0x6b,
  Mul = 0x6c,
  Divide = 0x6e,
  And = 0x71,
  Or = 0x72,
  Xor = 0x73,
  Shl = 0x74,
  Sar = 0x75,
  Shr = 0x76,
  Mul64 = 0x7e,
  Divide64 = 0x80,
  Or64 = 0x84,
  Shl64 = 0x86,
  Shr64 = 0x88,
  Wrap64 = 0xa7,
  ExtendTo64 = 0xad,
  SignExtend8 = 0xc0,
  SignExtend16 = 0xc1,
}

enum Section {
  Type = 1,
  Import = 2,
  Function = 3,
  Export = 7,
  Code = 10,
}

enum ImportKind {
  Function,
  Table,
  Memory,
}

const HEADER: readonly number[] = [0x00, 0x61, 0x73, 0x6d, 1, 0, 0, 0];
const INT32 = 0x7f;
const NO_RESULT = 0x40;
const FUNCTION_TYPE = 0x60;
const FUNCTION_REFERENCE = 0x70;
/** Type n takes n integers and gives one. */
const TYPE_COUNT = 5;
const IMPORT_MODULE = "pc";

export const LOADS = { 8: Wasm.Load8, 16: Wasm.Load16, 32: Wasm.Load32 } as const;
export const STORES = { 8: Wasm.Store8, 16: Wasm.Store16, 32: Wasm.Store32 } as const;

export class Code {
  readonly bytes: number[] = [];

  op(opcode: number): this {
    this.bytes.push(opcode);
    return this;
  }

  append({ bytes }: Code): this {
    this.bytes.push(...bytes);
    return this;
  }

  unsigned(value: number): this {
    let rest = value;
    for (; rest > 0x7f; rest >>>= 7) this.bytes.push((rest & 0x7f) | 0x80);
    this.bytes.push(rest);
    return this;
  }

  constant(value: number): this {
    this.bytes.push(Wasm.Const);
    let rest = value | 0;
    for (; rest > 0x3f || rest < -0x40; rest >>= 7) this.bytes.push((rest & 0x7f) | 0x80);
    this.bytes.push(rest & 0x7f);
    return this;
  }

  /** An instruction that takes an index or a depth. */
  indexed(opcode: Wasm, index: number): this {
    return this.op(opcode).unsigned(index);
  }

  /** An operation whose second operand is a constant. */
  with(opcode: Wasm, value: number): this {
    return this.constant(value).op(opcode);
  }

  get(local: number): this {
    return this.indexed(Wasm.LocalGet, local);
  }

  set(local: number): this {
    return this.indexed(Wasm.LocalSet, local);
  }

  tee(local: number): this {
    return this.indexed(Wasm.LocalTee, local);
  }

  /** A load or store at `offset` past the address on the stack, with no promise of alignment. */
  access(opcode: Wasm, offset: number): this {
    return this.op(opcode).op(0).unsigned(offset);
  }

  /** Loads from the register file. */
  slot(slot: Slot): this {
    return this.constant(0).access(Wasm.Load32, slotAddress(slot));
  }

  open(opcode: Wasm.Block | Wasm.Loop | Wasm.If): this {
    return this.op(opcode).op(NO_RESULT);
  }
}

export type HostFunction = (...integers: number[]) => number;

export interface FunctionModule {
  readonly parameters: number;
  /** Parameters included. */
  readonly locals: number;
  readonly code: Code;
  readonly memory: WebAssembly.Memory;
  readonly table?: WebAssembly.Table;
  /** In the order of their indexes. Each takes as many integers as it has parameters. */
  readonly imports: readonly HostFunction[];
}

function unsigned(value: number): number[] {
  return new Code().unsigned(value).bytes;
}

function sized(bytes: number[]): number[] {
  return unsigned(bytes.length).concat(bytes);
}

function section(id: Section, items: number[][]): number[] {
  return [id as number].concat(sized(unsigned(items.length).concat(...items)));
}

function name(text: string): number[] {
  return sized([...text].map((letter) => letter.charCodeAt(0)));
}

/** Compiles a module around one function, and gives that function. */
export function compile({ parameters, locals, code, memory, table, imports }: FunctionModule): HostFunction {
  const imported = (field: string, ...kind: number[]): number[] => [...name(IMPORT_MODULE), ...name(field), ...kind];
  const types = Array.from({ length: TYPE_COUNT }, (_, count) => [
    FUNCTION_TYPE,
    ...sized(new Array(count).fill(INT32)),
    ...sized([INT32]),
  ]);
  const body = [1, ...unsigned(locals - parameters), INT32].concat(code.bytes, Wasm.End);
  const bytes = HEADER.concat(
    section(Section.Type, types),
    section(Section.Import, [
      imported("memory", ImportKind.Memory, 0, 1),
      ...(table ? [imported("table", ImportKind.Table, FUNCTION_REFERENCE, 0, 1)] : []),
      ...imports.map((host, index) => imported(String(index), ImportKind.Function, host.length)),
    ]),
    section(Section.Function, [[parameters]]),
    section(Section.Export, [[...name("run"), ImportKind.Function, imports.length]]),
    section(Section.Code, [sized(body)]),
  );
  const module = new WebAssembly.Module(new Uint8Array(bytes));
  const given = { memory, ...(table && { table }), ...Object.fromEntries(imports.entries()) };
  return new WebAssembly.Instance(module, { [IMPORT_MODULE]: given }).exports.run as HostFunction;
}
