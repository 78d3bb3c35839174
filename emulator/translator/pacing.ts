import type { Cpu } from "../cpu/cpu.js";
import { type Profile, SAMPLE } from "./profile.js";

/** Arrivals at a place before it is translated. */
const HOT: number = 48 * SAMPLE;
const HEAT_BETWEEN_TRIES: number = 4 * SAMPLE;
/** Code with runs this long between jumps is cheaper to translate and gains more, so it counts as hotter. */
const LONG_RUN = 32;
const MOST_PATIENCE = 1 << 16;

// Costs and credit are in units of one interpreted instruction.
const MODULE_COST = 15_000;
const INSTRUCTION_COST = 600;
/** Leaving translated code and coming back. */
const EXIT_COST = 8;
/** A program that is done before this many instructions is never translated. */
const SHORT_PROGRAM = 4000;
/** A small program that loops is likely to go on doing so. The advance shrinks as a program shows itself to be large. */
const ADVANCE = 400_000;
const ADVANCE_LOST_BY_DECODE = 300;
const MOST_CREDIT = 4_000_000;
/** The share of the interpreter's time that goes to translating, and of the time that translated code has saved. */
const SHARE_OF_SLOW_WORK = 0.05;
const SHARE_OF_SAVINGS = 0.25;
/** An instruction from a template takes a quarter of a unit, which leaves room for a larger share. */
const CREDIT_FOR_TEMPLATE_INSTRUCTION = 0.1;

const DECODE_COST = 30;
/** Templates are thought of only once the interpreter has done this much work. */
const WORK_BEFORE_TEMPLATES = 40_000;
/**
 * A run of templates loses time if it is shorter than this. Once the loss is too large, the interpreter has a turn.
 * So each instruction that is seen to lack a template stands for some 80 units of the interpreter's work.
 */
const SHORTEST_USEFUL_RUN = 4;
const LARGEST_LOSS = 100;
const INTERPRETER_TURN = 2000;
const MISSES_FOR_TEMPLATE = 4;
/**
 * New templates are compiled after this many misses, and some more for each that there is or may have to be. So code
 * made of a few encodings gets them at once, and ordinary code only if it runs long.
 */
const MISSES_FOR_REBUILD = 200;
const MISSES_FOR_EACH_PATTERN = 10;
/** A region is shaped by what the interpreter has seen, so it first gets this many turns from the hot place. */
const STUDIES = 4;

/** An instruction is volatile once it is overwritten this many times, each within that many instructions of the last. */
const VOLATILE_REWRITES = 4;
const VOLATILE_SPAN = 4_000_000;

/**
 * Decides when translating is worth its cost. Translations are paid from a credit that grows slowly while code is
 * interpreted and fast while it runs translated. So translations that pay off fund more, and those that do not, as
 * with code that keeps changing, never take more than a small share of the time.
 */
export class Pacing {
  /** Instructions that ran as WebAssembly. */
  translatedInstructions = 0;
  /** Instructions that ran from templates. */
  templateInstructions = 0;
  /** For tests: translate whatever is reached. */
  isEager = false;
  /** For tests: use templates from the start, and translate nothing that is not eager. */
  prefersTemplates = false;
  private misses = 0;
  private templateGain = 0;
  /** The interpreter's work at which its turn ends. */
  private turnEnd: number = WORK_BEFORE_TEMPLATES;
  private exits = 0;
  private spent = 0;
  private advanced = 0;
  private lastSample = 0;
  private readonly rewrites: Map<number, { count: number; at: number }> = new Map();

  constructor(private readonly cpu: Cpu) {}

  /** Whether code outside regions should now run from templates, and not in the interpreter. */
  get wantsTemplates(): boolean {
    return this.prefersTemplates || this.interpreterWork >= this.turnEnd;
  }

  get missesForTemplate(): number {
    return this.prefersTemplates ? 1 : MISSES_FOR_TEMPLATE;
  }

  /** Those that have run outside regions. */
  instructionsElsewhere(): number {
    return this.cpu.interpreter.steps + this.templateInstructions;
  }

  noteTemplateRun(instructions: number): void {
    this.templateInstructions += instructions;
    this.templateGain = Math.min(this.templateGain + instructions - SHORTEST_USEFUL_RUN, LARGEST_LOSS);
    if (this.templateGain < -LARGEST_LOSS) this.giveInterpreterATurn();
  }

  /** Counts a miss, and gives whether to compile the new templates now. */
  isRebuildDue(patterns: number): boolean {
    const patience = this.prefersTemplates ? patterns >> 1 : MISSES_FOR_REBUILD + MISSES_FOR_EACH_PATTERN * patterns;
    if (++this.misses < patience) return false;
    this.misses = 0;
    return true;
  }

  noteExit(instructions: number): void {
    this.translatedInstructions += instructions;
    this.exits++;
  }

  /** Counts an arrival, which may be a sample that stands for many, and gives whether to translate now. */
  isDue(profile: Profile, isSample: boolean): boolean {
    // Until a program has shown itself to be large, whatever it repeats is likely to be its main loop.
    const isLarge = this.templateInstructions > 0 && !this.isEager;
    if (profile.isCutOff) profile.heat += HEAT_BETWEEN_TRIES;
    else profile.heat += isSample ? this.takeSample() : isLarge ? 1 : SAMPLE;
    if (profile.heat < (this.isEager ? SAMPLE : HOT) * profile.patience) return false;
    if (this.isEager) return true;
    profile.heat -= HEAT_BETWEEN_TRIES;
    if (this.prefersTemplates || this.cpu.interpreter.steps <= SHORT_PROGRAM) return false;
    if (this.earned() + this.advance() <= this.spent) return false;
    if (!isLarge || profile.studies++ >= STUDIES) return true;
    this.giveInterpreterATurn();
    return false;
  }

  noteTranslation(profile: Profile, size: number): void {
    profile.heat = 0;
    profile.studies = 0;
    profile.patience = Math.min(2 * profile.patience, MOST_PATIENCE);
    const cost = MODULE_COST + INSTRUCTION_COST * size;
    const advanced = Math.min(cost, this.advance());
    this.advanced += advanced;
    this.spent = Math.max(this.spent, this.earned() - MOST_CREDIT) + cost - advanced;
  }

  noteRewrite(address: number): void {
    const now = this.cpu.clock.instructions;
    const rewrite = this.rewrites.get(address);
    if (!rewrite) this.rewrites.set(address, { count: 1, at: now });
    else {
      rewrite.count = Math.abs(now - rewrite.at) < VOLATILE_SPAN ? rewrite.count + 1 : 1;
      rewrite.at = now;
    }
  }

  isVolatile(address: number): boolean {
    const rewrite = this.rewrites.get(address);
    if (!rewrite || rewrite.count < VOLATILE_REWRITES) return false;
    return Math.abs(this.cpu.clock.instructions - rewrite.at) < VOLATILE_SPAN;
  }

  /** What templates could have spared it. */
  private get interpreterWork(): number {
    return this.cpu.interpreter.freeSteps + DECODE_COST * this.cpu.code.decodes;
  }

  private takeSample(): number {
    const instructionsPerJump = (this.templateInstructions - this.lastSample) / SAMPLE;
    this.lastSample = this.templateInstructions;
    return instructionsPerJump < LONG_RUN ? SAMPLE : HEAT_BETWEEN_TRIES;
  }

  private giveInterpreterATurn(): void {
    this.turnEnd = this.interpreterWork + INTERPRETER_TURN;
    this.templateGain = 0;
  }

  private advance(): number {
    return Math.max(0, ADVANCE - ADVANCE_LOST_BY_DECODE * this.cpu.code.decodes - this.advanced);
  }

  private earned(): number {
    const forSlowWork = SHARE_OF_SLOW_WORK * (this.cpu.interpreter.steps + EXIT_COST * this.exits);
    const forTemplates = CREDIT_FOR_TEMPLATE_INSTRUCTION * this.templateInstructions;
    return forSlowWork + forTemplates + SHARE_OF_SAVINGS * this.translatedInstructions;
  }
}
