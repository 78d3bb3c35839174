import { Guard } from "../core/memory.js";
import type { CachedInstruction } from "../cpu/code-cache.js";
import type { Cpu } from "../cpu/cpu.js";
import type { Accelerator } from "../cpu/interpreter.js";
import { Segment, Slot } from "../cpu/slots.js";
import { onceWidthsAreKnown } from "./effects.js";
import { Explorer, type Survey } from "./explorer.js";
import { dataSegments } from "./hints.js";
import { createHost, type Host } from "./host.js";
import { Pacing } from "./pacing.js";
import { type Entry, GUARD_HITS_TOLERATED, type Profile, profileOf } from "./profile.js";
import type { RegionSettings } from "./recorder.js";
import { Regions } from "./regions.js";
import { EXIT_BITS, EXIT_MASK, Exit, type Place, placeOf } from "./statements.js";
import { Templates } from "./templates/templates.js";
import { unlessRefused } from "./wasm.js";

/** If read guards cost us our translations more often, the program keeps mapping a device, and all loads are checked. */
const DISCARDS_FOR_READS_TOLERATED = 1;
/** An engine switches to optimised code only on a fresh call. */
const LONGEST_TEMPLATE_RUN = 10_000;
/** A region with more of its instructions interpreted than this would gain nothing. */
const LARGEST_SHARE_INTERPRETED = 0.85;

/**
 * Runs hot code as WebAssembly. It is invisible: wherever a run stops, all state is what the interpreter alone would
 * have left. Where the host has no WebAssembly, or forbids it, it does nothing.
 */
export class Translator implements Accelerator {
  readonly pacing: Pacing;
  private readonly host: Host;
  private regions: Regions | undefined = undefined;
  private templates: Templates | undefined = undefined;
  private hasUncheckedReads = false;
  private discardsForReads = 0;

  constructor(private readonly cpu: Cpu) {
    this.pacing = new Pacing(cpu);
    this.host = createHost(cpu, (count) => this.runVolatile(count));
    cpu.code.onDrop = (dropped: CachedInstruction): void => this.forget(dropped);
    cpu.memory.onReadGuard = (): void => this.discardUncheckedReads();
    if (cpu.memory.wasm) cpu.interpreter.accelerator = this;
  }

  /** How many instructions have run as WebAssembly. */
  get translatedInstructions(): number {
    return this.pacing.translatedInstructions;
  }

  arrive(from: CachedInstruction | undefined): void {
    if (from) profileOf(from).noteTarget(this.place());
    this.runRegions(false);
    this.pass();
  }

  pass(): void {
    const { clock, interpreter } = this.cpu;
    while (clock.budget > interpreter.floor && this.pacing.wantsTemplates) {
      const templates = this.openTemplates();
      if (!templates) return;
      if (templates.run(Math.min(clock.budget - interpreter.floor, LONGEST_TEMPLATE_RUN))) this.runRegions(true);
    }
  }

  /** Translates the instruction at CS:IP on its own and runs it, and says how it ran. For conformance tests. */
  runOne(): "inline" | "function" | "interpreted" {
    const { cpu } = this;
    const regions = this.openRegions();
    if (!regions) return "interpreted";
    cpu.code.clear();
    const cached = this.instructionHere();
    const { steps } = cpu.interpreter;
    cpu.clock.beginSlice(Number.POSITIVE_INFINITY, cpu.clock.instructions + 1);
    cpu.interpreter.floor = 0;
    cpu.evaluator.takeUp(cached);
    cpu.catchingFaults(() => {
      const runAlone = (): number => {
        const { survey, settings } = this.survey((explorer) => explorer.single(cached, this.place()));
        const [{ region }] = regions.compile(survey, settings, true);
        return this.counted(() => region.run(0, 1));
      };
      let exit = runAlone();
      if (exit === Exit.Guard) {
        profileOf(cached).guardHits = GUARD_HITS_TOLERATED;
        exit = runAlone();
      }
      this.settle(exit);
    });
    return cpu.interpreter.steps === steps ? "inline" : "function";
  }

  /** Runs the regions that CS:IP leads to, and translates a place that has become hot. */
  private runRegions(isSample: boolean): void {
    const { clock, interpreter } = this.cpu;
    let isFromRegion = false;
    for (let isFirst = true; clock.budget > interpreter.floor; isFirst = false) {
      const profile = profileOf(this.instructionHere());
      const { entry } = profile;
      if (entry?.place === this.place()) {
        if (clock.budget - interpreter.floor < entry.region.margin) return;
        const exit = this.settle(this.run(entry));
        if (exit === Exit.Budget) return;
        isFromRegion = exit === Exit.Jump;
      } else {
        // Code within a region leads to one of its entries soon enough, unless another region keeps leaving for it.
        const isCovered = profile.regions.length > 0 && !entry;
        if ((isCovered && !isFromRegion) || !this.pacing.isDue(profile, isSample && isFirst)) return;
        if (!this.translate(profile, isFromRegion)) return;
        isFromRegion = false;
      }
    }
  }

  /** Templates need no decoding, which is most of the cost of an instruction that keeps changing. */
  private runVolatile(count: number): void {
    const { pacing, cpu } = this;
    const templates = pacing.wantsTemplates && this.openTemplates();
    if (!templates) cpu.interpreter.runUntilJump(count, true);
    else {
      const end = pacing.instructionsElsewhere() + count;
      for (let left = count; left > 0; left = Math.min(end - pacing.instructionsElsewhere(), cpu.clock.budget)) {
        if (templates.run(left)) break;
      }
    }
  }

  private place(): Place {
    const { slots } = this.cpu.evaluator;
    return placeOf(slots[Slot.Cs], slots[Slot.Ip]);
  }

  private instructionHere(): CachedInstruction {
    const { slots } = this.cpu.evaluator;
    return this.cpu.code.at(slots[Slot.Cs], slots[Slot.Ip]);
  }

  private run(entry: Entry): number {
    const { clock, interpreter } = this.cpu;
    return this.counted(() => (this.regions as Regions).dispatcher.run(entry, clock.budget - interpreter.floor));
  }

  /** Runs translated code, whose budget is the clock's less the interpreter's floor, and gives its exit. */
  private counted(run: () => number): number {
    const { clock, interpreter, evaluator } = this.cpu;
    const { pacing } = this;
    const before = clock.instructions - pacing.instructionsElsewhere();
    const left = run();
    clock.budget = left + interpreter.floor;
    pacing.noteExit(clock.instructions - pacing.instructionsElsewhere() - before);
    return evaluator.get(Slot.Exit);
  }

  /** Does what translated code has left to be done. */
  private settle(exitWithDetail: number): Exit {
    const { clock, evaluator, interpreter } = this.cpu;
    const exit: Exit = exitWithDetail & EXIT_MASK;
    const detail = exitWithDetail >> EXIT_BITS;
    if (exit === Exit.Jump && detail > 0) {
      const from = this.regions?.at(evaluator.get(Slot.ExitRegion))?.dynamicJumps[detail - 1];
      if (from) profileOf(from).noteTarget(this.place());
    } else if (exit === Exit.Guard) this.interpretGuarded();
    else if (exit === Exit.EndSlice) clock.endSlice();
    else if (exit === Exit.Fault) {
      evaluator.takeUp(this.instructionHere());
      evaluator.faultIf(1, detail);
    } else if (exit === Exit.Budget && interpreter.floor > 0) {
      // The floor is only a place to pause, so there is no need to interpret up to it.
      interpreter.pause();
    }
    return exit;
  }

  private interpretGuarded(): void {
    const { memory, interpreter } = this.cpu;
    const cached = interpreter.step();
    const profile = profileOf(cached);
    if (memory.lastGuards & Guard.Device && !profile.reachesDevice) {
      // Its neighbours that use the same segment would each cost another translation.
      const segments = dataSegments(cached.instruction);
      for (const other of profile.regions.flatMap(({ instructions }) => [...instructions])) {
        if (dataSegments(other.instruction) & segments) profileOf(other).reachesDevice = true;
      }
      profile.reachesDevice = true;
    } else if (++profile.guardHits < GUARD_HITS_TOLERATED) return;
    this.regions?.discardAllWith(cached);
  }

  private discardUncheckedReads(): void {
    if (!this.hasUncheckedReads) return;
    this.hasUncheckedReads = false;
    this.discardsForReads++;
    this.regions?.discardWhere((region) => !region.checksReads);
  }

  private openRegions(): Regions | undefined {
    const { memory, interpreter } = this.cpu;
    try {
      this.regions ??= memory.wasm && new Regions(memory.wasm, this.cpu, this.host);
    } catch {
      // The page's content security policy forbids WebAssembly, and may report each try. This run would make more.
      interpreter.accelerator = undefined;
      interpreter.pause();
    }
    return this.regions;
  }

  private openTemplates(): Templates | undefined {
    this.templates ??= this.openRegions() && new Templates(this.cpu, this.host, this.pacing);
    return this.templates;
  }

  private survey(record: (explorer: Explorer) => Survey): { survey: Survey; settings: RegionSettings } {
    const { code, traits, memory, evaluator } = this.cpu;
    const checksReads = memory.guardsReads || this.discardsForReads > DISCARDS_FOR_READS_TOLERATED;
    let deviceSegments = 0;
    for (let segment = Segment.Es; segment <= Segment.Gs; segment++) {
      if (memory.isOnDevice(evaluator.get(Slot.Segments + segment))) deviceSegments |= 1 << segment;
    }
    const settings = { traits, addressMask: memory.addressMask, checksReads, deviceSegments, wideRegisters: 0 };
    const isVolatile = (address: number): boolean => this.pacing.isVolatile(address);
    return { survey: onceWidthsAreKnown(settings, () => record(new Explorer(code, settings, isVolatile))), settings };
  }

  private translate(profile: Profile, mustEnterHere: boolean): boolean {
    const regions = this.openRegions();
    if (!regions) return false;
    if (regions.isFull) regions.discardWhere(() => true);
    const { survey, settings } = this.survey((explorer) => explorer.explore(this.place()));
    this.pacing.noteTranslation(profile, survey.size);
    if (survey.callOuts >= survey.size * LARGEST_SHARE_INTERPRETED) return false;
    const entries = unlessRefused(() => regions.compile(survey, settings, mustEnterHere));
    if (entries) regions.install(entries);
    this.hasUncheckedReads ||= !settings.checksReads;
    return profile.entry !== undefined;
  }

  private forget(dropped: CachedInstruction): void {
    if (dropped.isOverwritten) this.pacing.noteRewrite(dropped.address);
    if (dropped.profile) this.regions?.discardAllWith(dropped);
  }
}
