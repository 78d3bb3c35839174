// All templates make one function: a loop that looks up the bytes at CS:IP, and branches to their template.
import { GUARDS_OFFSET, TEMPLATE_KEYS_OFFSET } from "../../core/layout.js";
import { Guard, MEGABYTE } from "../../core/memory.js";
import { LAST_SAFE_OFFSET } from "../../cpu/interpreter.js";
import { Slot, slotAddress } from "../../cpu/slots.js";
import { findEntry } from "../dispatcher.js";
import type { Host } from "../host.js";
import { StatementEmitter } from "../statement-emitter.js";
import { EXIT_BITS, Exit, type Leave, type Statement } from "../statements.js";
import { Code, Wasm } from "../wasm.js";
import { FIRST_BRANCH, LENGTH_BITS } from "./keys.js";
import { Ending, TemplateLocal as Local } from "./recorder.js";

/** No instruction that starts below this wraps round at 1 MiB, or lies behind the A20 gate. */
const LAST_SAFE_ADDRESS: number = MEGABYTE - 0x40;

/** The labels around every template, from the outermost in. */
const LABELS: readonly Ending[] = [Ending.GiveUp, Ending.Store, Ending.Next, Ending.Jump];

/** One template's code. A new one goes inside the blocks of all the earlier ones, so their code never changes. */
export class TemplateEmitter extends StatementEmitter<Ending> {
  constructor(statements: readonly Statement[], earlierTemplates: number, host: Host) {
    super(host);
    this.labels.push(...LABELS, ...new Array(earlierTemplates).fill("other"));
    this.survey(statements);
    this.emitStatements(statements);
  }

  protected surveyTransfer({ place }: Leave): void {
    this.use(place);
  }

  protected emitTransfer({ place, exit }: Leave): void {
    if (exit !== Ending.GiveUp) {
      this.values.push(place);
      this.code.set(Local.Ip).get(Local.Budget).with(Wasm.Sub, 1).set(Local.Budget);
    }
    this.code.indexed(Wasm.Br, this.depthOf(exit));
  }
}

function pushAddress(code: Code): Code {
  return code.slot(Slot.Cs).get(Local.Ip).op(Wasm.Add);
}

/** Leaves by the label at `depth` unless the instruction at CS:IP may run from a template. */
function checkInstruction(code: Code, depth: number): void {
  code.get(Local.Budget).op(Wasm.IsZero).indexed(Wasm.BrIf, depth);
  code.get(Local.Ip).with(Wasm.Above, LAST_SAFE_OFFSET).indexed(Wasm.BrIf, depth);
  pushAddress(code).tee(Local.Address).with(Wasm.Above, LAST_SAFE_ADDRESS).indexed(Wasm.BrIf, depth);
  code.get(Local.Address).access(Wasm.Load8, GUARDS_OFFSET).with(Wasm.And, Guard.Hook).indexed(Wasm.BrIf, depth);
}

/** Replaces an index into the table of keys, on the stack, by what stands there. */
function lookUp(code: Code): Code {
  return code.with(Wasm.Shl, 1).access(Wasm.Load16, TEMPLATE_KEYS_OFFSET);
}

/** Takes the address of an instruction from the stack, and looks up its first two bytes. */
function lookUpStart(code: Code): Code {
  return lookUp(code.access(Wasm.Load16, 0)).set(Local.Entry);
}

/** For a key of more than two bytes: follows the table's branches a byte at a time. */
function followBranches(code: Code): Code {
  lookUpStart(code.get(Local.Address).tee(Local.Cursor)).open(Wasm.Loop);
  code.get(Local.Entry).with(Wasm.Sub, FIRST_BRANCH).with(Wasm.Shl, 8);
  code.get(Local.Cursor).with(Wasm.Add, 1).tee(Local.Cursor).access(Wasm.Load8, 1).op(Wasm.Or);
  return lookUp(code).tee(Local.Entry).with(Wasm.And, FIRST_BRANCH).indexed(Wasm.BrIf, 0).op(Wasm.End);
}

/**
 * The next instruction is looked up first, so that the host does that work while it recovers from a wrong guess.
 * A branch in the table of keys counts as a number past the last template's, and leaves the innermost block.
 */
function branchToTemplate(code: Code, templates: number, depthOfGivingUp: number): void {
  code.get(Local.Entry).with(Wasm.Shr, LENGTH_BITS);
  code.get(Local.Entry).with(Wasm.And, (1 << LENGTH_BITS) - 1);
  lookUpStart(code.get(Local.Address).op(Wasm.Add));
  code.indexed(Wasm.BrTable, templates + 1).unsigned(depthOfGivingUp);
  for (let depth = templates; depth >= 0; depth--) code.unsigned(depth);
}

/**
 * Gives what is left of the budget. `Slot.Exit` is then `Exit.Jump` after the last jump allowed or one to a region's
 * entry, and otherwise `Exit.Guard`: the next instruction is not for a template, or the budget is spent.
 * Its detail is the number of jumps still allowed.
 */
export function templateLoop(templates: readonly Code[]): Code {
  const code = new Code();
  const depthOf = (ending: Ending): number => templates.length + LABELS.length - 1 - LABELS.indexOf(ending);
  code.constant(Exit.Guard).set(Local.Exit).slot(Slot.Ip).set(Local.Ip).open(Wasm.Block).open(Wasm.Loop);
  lookUpStart(pushAddress(code)).open(Wasm.Loop).open(Wasm.Block);
  for (let count = 0; count <= templates.length; count++) code.open(Wasm.Block);
  checkInstruction(code, depthOf(Ending.GiveUp) + 1);
  branchToTemplate(code, templates.length, depthOf(Ending.GiveUp) + 1);
  followBranches(code.op(Wasm.End)).indexed(Wasm.Br, depthOf(Ending.Next));
  for (const template of templates.toReversed()) code.op(Wasm.End).append(template.bytes);

  code.op(Wasm.End);
  findEntry(code, Local.Cursor, () => code.get(Local.Ip));
  code.get(Local.Jumps).with(Wasm.Sub, 1).tee(Local.Jumps).op(Wasm.IsZero);
  code.op(Wasm.Or).op(Wasm.IsZero).indexed(Wasm.BrIf, 1);
  code.constant(Exit.Jump).set(Local.Exit).op(Wasm.End).op(Wasm.End).op(Wasm.End);
  code.constant(0).get(Local.Jumps).with(Wasm.Shl, EXIT_BITS).get(Local.Exit).op(Wasm.Or);
  code.access(Wasm.Store32, slotAddress(Slot.Exit));
  return code.constant(0).get(Local.Ip).access(Wasm.Store32, slotAddress(Slot.Ip)).get(Local.Budget);
}
