import type { CachedInstruction } from "../../cpu/code-cache.js";
import type { Cpu } from "../../cpu/cpu.js";
import type { Instruction } from "../../cpu/instruction.js";
import { constantBytes, withPatchedConstants } from "../../cpu/patches.js";
import { behaviourOf } from "../../cpu/semantics/index.js";
import { isRepeatedString } from "../../cpu/semantics/strings.js";
import { Slot } from "../../cpu/slots.js";
import { onceWidthsAreKnown, type Settings } from "../effects.js";
import type { Host } from "../host.js";
import type { Pacing } from "../pacing.js";
import { SAMPLE } from "../profile.js";
import { EXIT_BITS, EXIT_MASK, Exit } from "../statements.js";
import { type Code, compile, type HostFunction } from "../wasm.js";
import { TemplateEmitter, templateLoop } from "./emitter.js";
import { Keys, MOST_TEMPLATES } from "./keys.js";
import { TemplateLocal, TemplateRecorder, valueOfLocal } from "./recorder.js";

/** As many bytes as a number holds. */
const LONGEST_KEY = 6;
const MOST_KEYS = 0x10000;
const ALL_BYTES = -1;

/**
 * An interpreter in WebAssembly, for code that is too large or changes too often for regions. It reads the guest's bytes
 * as it goes, and keeps nothing about any address. It has a template for each _key_ that it has needed: an instruction's
 * bytes up to its constants.
 */
export class Templates {
  private readonly keys: Keys;
  private readonly templates: Code[] = [];
  /** How often each key has been left to the interpreter. */
  private readonly misses: Map<number, number> = new Map();
  private readonly wanted: [key: Uint8Array, instruction: Instruction][] = [];
  private loop: HostFunction | undefined = undefined;
  private locals = 0;
  private jumpsToSample: number = SAMPLE;

  constructor(
    private readonly cpu: Cpu,
    private readonly host: Host,
    private readonly pacing: Pacing,
  ) {
    this.keys = new Keys(cpu.memory);
  }

  /** Runs from one to `most` instructions, and gives whether the last was a jump to a region, or a sample. */
  run(most: number): boolean {
    const { clock, memory, evaluator, interpreter, code } = this.cpu;
    const ran = this.loop ? most - this.loop(most, this.jumpsToSample, memory.addressMask) : 0;
    clock.budget -= ran;
    this.pacing.noteTemplateRun(ran);
    if (ran > 0) {
      const exit = evaluator.get(Slot.Exit);
      this.jumpsToSample = exit >> EXIT_BITS || SAMPLE;
      if ((exit & EXIT_MASK) === Exit.Jump) return true;
    }
    if (ran === most) return false;
    this.learn(code.at(evaluator.get(Slot.Cs), evaluator.get(Slot.Ip)));
    interpreter.step();
    if (evaluator.get(Slot.Ip) === evaluator.next || --this.jumpsToSample > 0) return false;
    this.jumpsToSample = SAMPLE;
    return true;
  }

  /** Notes an instruction that is left to the interpreter. */
  private learn({ instruction, isTranslatable, cachedAt }: CachedInstruction): void {
    if (!isTranslatable || cachedAt < 0 || this.templates.length === MOST_TEMPLATES) return;
    const { bytes } = this.cpu.memory;
    const constants = constantBytes(instruction, ALL_BYTES);
    const length = constants === 0 ? instruction.length : 31 - Math.clz32(constants & -constants);
    if (length > LONGEST_KEY) return;
    let number = 1;
    for (let index = 0; index < length; index++) number = 256 * number + bytes[cachedAt + index];
    const misses = (this.misses.get(number) ?? 0) + 1;
    if (this.misses.size < MOST_KEYS || misses > 1) this.misses.set(number, misses);
    if (misses === this.pacing.missesForTemplate && this.misses.has(number)) {
      this.wanted.push([bytes.slice(cachedAt, cachedAt + length), withPatchedConstants(instruction, constants)]);
    }
    if (this.wanted.length > 0 && this.pacing.isRebuildDue(this.templates.length)) this.rebuild();
  }

  private rebuild(): void {
    for (const wanted of this.wanted.splice(0).slice(0, MOST_TEMPLATES - this.templates.length)) this.add(...wanted);
    const { locals, templates } = this;
    if (templates.length === 0) return;
    const memory = this.cpu.memory.wasm as WebAssembly.Memory;
    this.loop = compile({ parameters: 3, locals, code: templateLoop(templates), memory, imports: [] });
  }

  private add(key: Uint8Array, instruction: Instruction): void {
    const { cpu, templates } = this;
    // A REP that overwrites itself must go on as it was, which takes a decoded copy. No invalid opcode has one length.
    const isSuitable = !isRepeatedString(instruction) && !/^(invalid|overlong)$/.test(instruction.form.mnemonic);
    if (
      !isSuitable ||
      !behaviourOf(instruction, cpu).isTranslatable ||
      !this.keys.add(key, templates.length + 1, instruction.length)
    )
      return;
    const addressMask = valueOfLocal(TemplateLocal.AddressMask, -1);
    const settings: Settings = { traits: cpu.traits, addressMask, checksReads: true, wideRegisters: 0 };
    const statements = onceWidthsAreKnown(settings, () => new TemplateRecorder(instruction, settings).record());
    const { code, locals } = new TemplateEmitter(statements, templates.length, this.host);
    templates.push(code);
    this.locals = Math.max(this.locals, locals);
  }
}
