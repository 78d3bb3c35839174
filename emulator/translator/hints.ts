// Guesses about instructions, which shape a region. A wrong one makes it slower and never wrong.
import { type Instruction, OperandKind } from "../cpu/instruction.js";
import { Segment } from "../cpu/slots.js";

export function isCall({ form }: Instruction): boolean {
  return form.mnemonic === "call" || form.mnemonic === "int";
}

export function isReturn({ form }: Instruction): boolean {
  return /^i?ret/.test(form.mnemonic);
}

export function stores({ form, first }: Instruction): boolean {
  if (form.mnemonic === "cmp" || form.mnemonic === "test") return false;
  return first.kind === OperandKind.Memory || /^(push|stos|movs[bwd])/.test(form.mnemonic);
}

/** Whether it leaves the flags alone and always goes on to the next instruction. */
export function onlyMoves({ form, repeat, first }: Instruction): boolean {
  const mayJump = repeat !== 0 || (first.kind === OperandKind.Segment && form.mnemonic !== "push");
  return !mayJump && /^(mov|movzx|push|pop|lea|les|lds|xchg|(lods|stos|movs)[bwd])$/.test(form.mnemonic);
}

/** Whether it replaces most flags, with no store before that. */
export function setsFlagsAtOnce(instruction: Instruction): boolean {
  return /^(add|sub|cmp|and|or|xor|test|inc|dec|neg|i?mul)$/.test(instruction.form.mnemonic) && !stores(instruction);
}

/** The segment registers through which it reaches memory, the stack's own use of SS apart. A bit each. */
export function dataSegments({ form, first, second, segment }: Instruction): number {
  const hasOperand = first.kind === OperandKind.Memory || second.kind === OperandKind.Memory;
  const usesSource = hasOperand || /^(movs|lods|cmps)[bwd]$/.test(form.mnemonic);
  return (+usesSource << segment) | (+/^(movs|stos|cmps|scas)[bwd]$/.test(form.mnemonic) << Segment.Es);
}
