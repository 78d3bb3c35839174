// Constants that are read from the code each time an instruction runs, so that their bytes may change.
import { type Instruction, type Operand, OperandKind } from "./instruction.js";

/** The bytes of its instruction that an operand lies in, a bit each. */
function bytesOf({ position, bytes }: Operand): number {
  return position + bytes > 31 ? 0 : ((1 << bytes) - 1) << position;
}

function touched(operand: Operand, among: number): number {
  return bytesOf(operand) & among ? bytesOf(operand) : 0;
}

/** All the bytes of those constants that have a byte in `among`. Both are a bit for each byte. */
export function constantBytes({ first, second, third, displacementField }: Instruction, among: number): number {
  if (among === 0) return 0;
  return touched(first, among) | touched(second, among) | touched(third, among) | touched(displacementField, among);
}

export function withPatchedConstants(instruction: Instruction, patchedBytes: number): Instruction {
  if (patchedBytes === 0) return instruction;
  const patch = (operand: Operand): Operand =>
    bytesOf(operand) & patchedBytes ? { ...operand, kind: OperandKind.Patched } : operand;
  return {
    ...instruction,
    first: patch(instruction.first),
    second: patch(instruction.second),
    third: patch(instruction.third),
    displacementField: patch(instruction.displacementField),
  };
}
