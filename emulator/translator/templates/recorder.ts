import { REGISTERS_OFFSET } from "../../core/layout.js";
import type { Backend } from "../../cpu/backend.js";
import type { Instruction, Width } from "../../cpu/instruction.js";
import { TRANSLATABLE } from "../../cpu/semantics/translatable.js";
import { Slot, slotAddress } from "../../cpu/slots.js";
import { Effects, type Settings, widthOfSlot } from "../effects.js";
import { Node, Special, type Value } from "../expressions.js";
import { NO_PROGRESS, type Statement, type Store } from "../statements.js";
import { FIELD_MASK, keyLength, REGISTER_IN_FIELD } from "./patterns.js";

/** The locals of the function that holds all templates. The first three are its parameters. */
export enum TemplateLocal {
  Budget,
  /** How many more jumps may run. */
  Jumps,
  AddressMask,
  Ip,
  Address,
  /** What the table of keys has for the instruction at CS:IP. */
  Entry,
  Cursor,
  Exit,
}

/** How a template ends. */
export enum Ending {
  GiveUp,
  /** It goes on to the next instruction, which it may just have changed. */
  Store,
  Next,
  Jump,
}

export function valueOfLocal(local: TemplateLocal, bits: number): Node {
  return Object.assign(new Node(Special.Loaded, bits), { local });
}

/**
 * The back end that makes a template: what one instruction does wherever it lies, and whatever its constants are.
 * It works on the register file itself, and gives up on anything unusual. Its place is just the offset.
 */
export class TemplateRecorder extends Effects implements Backend<Value> {
  readonly start: Value = valueOfLocal(TemplateLocal.Ip, 0xffff);
  readonly next: Value;
  readonly mayBeFirstRound: boolean = true;
  readonly fewRounds: number = 0;
  private target: Value;
  private readonly registerStores: Store[] = [];
  private fields: Value | undefined = undefined;

  constructor(
    private readonly instruction: Instruction,
    settings: Settings,
  ) {
    super([], settings);
    this.address = valueOfLocal(TemplateLocal.Address, -1);
    this.next = this.add(this.start, instruction.length);
    this.target = this.next;
  }

  record(): Statement[] {
    const { instruction, statements } = this;
    TRANSLATABLE[instruction.form.mnemonic](this, instruction);
    this.commitStores();
    const goingOn = statements.some(({ kind }) => kind === "store") ? Ending.Store : Ending.Next;
    statements.push(...this.registerStores);
    this.changes.forEach((value, slot) => {
      const width = widthOfSlot(slot, this.settings.wideRegisters);
      if (value === undefined) return;
      statements.push({ kind: "store", width, address: slotAddress(slot), value, isOnDevice: 0 });
    });
    // The 8086's POP CS and MOV CS go on at the next offset, which is then somewhere else.
    const isJump = this.target !== this.next || this.changes[Slot.Cs] !== undefined;
    const exit = isJump ? Ending.Jump : goingOn;
    return [...statements, { kind: "leave", progress: NO_PROGRESS, place: this.target, exit }];
  }

  override register(width: Width, number: number): Value {
    return number < REGISTER_IN_FIELD
      ? super.register(width, number)
      : this.fetch(width, this.addressOf(width, number), 0);
  }

  override setRegister(width: Width, number: number, value: Value): void {
    if (number < REGISTER_IN_FIELD) super.setRegister(width, number, value);
    else
      this.registerStores.push({ kind: "store", width, address: this.addressOf(width, number), value, isOnDevice: 0 });
  }

  jump(offset: Value): void {
    this.target = offset;
  }

  jumpIf(condition: Value, offset: Value): void {
    this.jump(this.select(condition, offset, this.next));
  }

  finishIf(condition: Value): boolean {
    this.giveUpIf(condition);
    return false;
  }

  delegateIf(condition: Value): boolean {
    return this.finishIf(condition);
  }

  faultIf(condition: Value): void {
    this.giveUpIf(condition);
  }

  endSliceIf(condition: Value): void {
    this.giveUpIf(condition);
  }

  protected get isReachable(): boolean {
    return true;
  }

  protected readSlot(slot: Slot, bits: number): Node {
    return this.fetch(widthOfSlot(slot, this.settings.wideRegisters), slotAddress(slot), 0, bits);
  }

  protected giveUp(body: Statement[]): void {
    body.push({ kind: "leave", progress: NO_PROGRESS, place: this.start, exit: Ending.GiveUp });
  }

  /** In the register file, of the register that a field names. AH to BH are the second bytes of the first four. */
  private addressOf(width: Width, field: number): Value {
    this.fields ??= this.fetch(8, this.add(this.address, keyLength(this.instruction) - 1), 0);
    const number = this.and(this.shr(this.fields, field - REGISTER_IN_FIELD), FIELD_MASK);
    const offset = width === 8 ? this.or(this.shl(this.and(number, 3), 2), this.shr(number, 2)) : this.shl(number, 2);
    return this.add(offset, REGISTERS_OFFSET);
  }
}
