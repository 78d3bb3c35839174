import type { CachedInstruction, CodeCache } from "../cpu/code-cache.js";
import { isRepeatedString } from "../cpu/semantics/strings.js";
import { Slot } from "../cpu/slots.js";
import { expandDynamicJump } from "./dynamic-jumps.js";
import { dataSegments, isCall, isReturn, onlyMoves, setsFlagsAtOnce, stores } from "./hints.js";
import { profileOf, type Region } from "./profile.js";
import { Recorder, type RegionSettings } from "./recorder.js";
import { Block, type DynamicJump, type Goto, offsetOf, type Place, segmentBaseOf } from "./statements.js";

/** Engines compile large functions slowly. */
const LARGEST_REGION = 500;
/** Taking in another region must leave room for what lies around the two. */
const LARGEST_MERGER = 400;
const LONGEST_BLOCK = 24;
/** Code that has hardly run yet is taken along this far, since a hot loop's surroundings will run soon. */
const COLD_ALLOWANCE = 64;
const LONGEST_LEAD_IN = 6;

/** The blocks that a call leads to, as far as we can tell. Being wrong only makes a return slower. */
interface Procedure {
  readonly depth: number;
  readonly returnPlaces: Set<Place>;
}

/** A region's blocks before they are laid out. */
export interface Survey {
  readonly blocks: Block[];
  readonly instructions: Set<CachedInstruction>;
  readonly dynamicJumps: CachedInstruction[];
  readonly size: number;
  readonly callOuts: number;
}

/** Where an instruction that has just been recorded jumps to, its conditional branches apart. */
function unconditionalTargets(cached: CachedInstruction, { dynamicJump, place }: Recorder, next: Place): Place[] {
  if (dynamicJump) return profileOf(cached).targets;
  return place === undefined || place === next ? [] : [place];
}

/** Finds and records all that a hot place reaches by jumps, calls and returns: first what has run often, then some more. */
export class Explorer {
  private readonly blocks: Map<Place, Block> = new Map();
  private readonly laterRounds: Map<Place, Block> = new Map();
  private readonly procedureOf: Map<Place, Procedure> = new Map();
  private readonly warm: Place[] = [];
  private readonly cold: Place[] = [];
  private readonly entries: Set<Place> = new Set();
  private readonly backwardTargets: Set<Place> = new Set();
  private readonly instructions: Set<CachedInstruction> = new Set();
  private readonly dynamicJumps: { jump: DynamicJump; procedure: Procedure }[] = [];
  private size = 0;
  private callOuts = 0;
  private coldSize = 0;
  private isInColdCode = false;

  constructor(
    private readonly code: CodeCache,
    private readonly settings: RegionSettings,
    /** Whether the instruction at an address keeps being overwritten, so that no region should depend on it. */
    private readonly isVolatile: (address: number) => boolean,
  ) {}

  explore(start: Place): Survey {
    this.request(start, { depth: 0, returnPlaces: new Set() }, "falling through");
    while (this.size < LARGEST_REGION) {
      this.isInColdCode = this.warm.length === 0;
      const place = this.isInColdCode ? this.cold.shift() : this.warm.shift();
      if (place === undefined) break;
      if (place === start || !this.isBetterLeft(place)) this.recordBlock(place);
    }
    if (this.warm.length === 1) this.noteCutOff(this.warm[0]);
    return this.link();
  }

  /** A region of just this instruction. */
  single(cached: CachedInstruction, place: Place): Survey {
    const block = new Block(place, 0);
    const recorder = new Recorder(block, this.settings);
    this.recordInstruction(recorder, cached, place);
    recorder.finish();
    if (recorder.dynamicJump) expandDynamicJump(recorder.dynamicJump, [], 0);
    return { ...this.link(), blocks: [block] };
  }

  /** What follows warm code with no branch between has run too, if only from templates, which decode nothing. */
  private takeAsRun(place: Place | undefined): void {
    if (place !== undefined && !this.isInColdCode && this.coldSize === 0) this.decodedAt(place);
  }

  private decodedAt(place: Place): CachedInstruction {
    return this.code.at(segmentBaseOf(place), offsetOf(place));
  }

  /** With only one way on, the code there is as hot as the region, though it may have no jump that would show that. */
  private noteCutOff(place: Place): void {
    profileOf(this.decodedAt(place)).isCutOff = true;
  }

  private addressOf(place: Place): number {
    return (segmentBaseOf(place) + offsetOf(place)) & this.settings.addressMask;
  }

  private request(place: Place, procedure: Procedure, by: "jump" | "falling through" = "jump"): Procedure {
    const known = this.procedureOf.get(place);
    if (known) return known;
    this.procedureOf.set(place, procedure);
    const cached = this.code.find(this.addressOf(place));
    const isWarm = cached && (by === "jump" ? profileOf(cached).isWarm : !this.isInColdCode);
    (isWarm ? this.warm : this.cold).push(place);
    return procedure;
  }

  /** Another region is taken in only if there is room for all of it. */
  private isBetterLeft(place: Place): boolean {
    const cached = this.code.find(this.addressOf(place));
    if (!cached || this.instructions.has(cached)) return false;
    const other = profileOf(cached).entry?.region;
    return other !== undefined && !this.hasRoomFor(other);
  }

  private hasRoomFor(other: Region): boolean {
    let shared = 0;
    for (const cached of other.instructions) if (this.instructions.has(cached)) shared++;
    return this.size + other.size - shared <= LARGEST_MERGER;
  }

  private instructionAt(place: Place): CachedInstruction | undefined {
    const address = this.addressOf(place);
    const isCold = this.isInColdCode || !(this.code.find(address) || this.isVolatile(address));
    if (isCold && this.coldSize++ >= COLD_ALLOWANCE) return undefined;
    const cached = this.decodedAt(place);
    // One whose bytes wrap round is not cached, and nothing would tell us when it changed.
    return cached.cachedAt === address ? cached : undefined;
  }

  private recordInstruction(
    recorder: Recorder,
    cached: CachedInstruction,
    place: Place,
    isVolatile: boolean = false,
  ): void {
    const { reachesDevice, isOftenGuarded } = profileOf(cached);
    this.size++;
    if (cached.isTranslatable && !isVolatile) {
      this.instructions.add(cached);
      const mayReachDevice = reachesDevice || (dataSegments(cached.instruction) & this.settings.deviceSegments) !== 0;
      recorder.record(cached, place, mayReachDevice, isOftenGuarded);
    } else {
      this.callOuts++;
      recorder.recordCallOut(cached, place, isVolatile);
    }
  }

  private recordBlock(start: Place): void {
    const procedure = this.procedureOf.get(start) as Procedure;
    const block = new Block(start, procedure.depth);
    const recorder = new Recorder(block, this.settings);
    for (let place: Place | undefined = start; place !== undefined; place = recorder.place) {
      if (block.length > 0 && (block.length >= LONGEST_BLOCK || this.procedureOf.has(place))) break;
      const cached = this.instructionAt(place);
      if (!cached) break;
      const knownGotos = block.gotos.length;
      this.recordInstruction(recorder, cached, place, this.isVolatile(cached.address));
      const branches = block.gotos.slice(knownGotos);
      const goesOn = this.follow(cached, place, branches, recorder, procedure);
      if (isRepeatedString(cached.instruction)) this.loopRounds(cached, place, branches, procedure);
      if (!goesOn) break;
      if (block.gotos.length === 0 && cached.isTranslatable) this.takeAsRun(recorder.place);
    }
    if (block.length === 0) return;
    if (recorder.place !== undefined) this.request(recorder.place, procedure, "falling through");
    if (recorder.dynamicJump) this.dynamicJumps.push({ jump: recorder.dynamicJump, procedure });
    recorder.finish();
    this.blocks.set(start, block);
    for (const goto of [...block.gotos]) this.carryOver(block, goto);
  }

  /** Gives a repeated instruction's later rounds a loop of their own, without the tests that only the first needs. */
  private loopRounds(cached: CachedInstruction, place: Place, branches: Goto[], { depth }: Procedure): void {
    const again = branches.find((goto) => goto.place === place);
    if (!again) return;
    again.target = this.laterRounds.get(place);
    if (again.target) return;
    const loop = new Block(place, depth, true);
    const recorder = new Recorder(loop, this.settings);
    this.recordInstruction(recorder, cached, place);
    recorder.finish();
    for (const goto of [again, ...loop.gotos]) if (goto.place === place) goto.target = loop;
    this.laterRounds.set(place, loop);
    this.entries.add(place);
  }

  /**
   * A store may have to leave the region, and then needs the flags, though the code is about to replace them. So a
   * jump to such a lead-in takes a copy of it along and lands where the flags are dead, and only exits compute them.
   */
  private carryOver(block: Block, goto: Goto): void {
    const leadIn = goto.progress.changes[Slot.Result] === undefined ? [] : this.leadInAt(goto.place);
    if (leadIn.length === 0) return;
    const recorder = new Recorder(block, this.settings, goto);
    for (const cached of leadIn) {
      if (recorder.place !== undefined) this.recordInstruction(recorder, cached, recorder.place);
    }
    recorder.finish();
    const landing = recorder.place;
    if (landing === undefined) return;
    this.request(landing, this.procedureOf.get(goto.place) as Procedure, "falling through");
    if (!this.backwardTargets.has(goto.place)) return;
    // The interpreter still arrives at the loop's own start.
    this.entries.add(goto.place);
    this.backwardTargets.add(landing);
  }

  /** The few moves and stores from a place up to an instruction that replaces the flags, if that is how it starts. */
  private leadInAt(place: Place): CachedInstruction[] {
    const leadIn: CachedInstruction[] = [];
    for (let at = place; leadIn.length <= LONGEST_LEAD_IN; ) {
      const cached = this.code.find(this.addressOf(at));
      if (!cached?.isTranslatable || offsetOf(at) + cached.length > 0xffff || this.isVolatile(cached.address)) break;
      if (setsFlagsAtOnce(cached.instruction))
        return leadIn.some(({ instruction }) => stores(instruction)) ? leadIn : [];
      if (!onlyMoves(cached.instruction) || profileOf(cached).isOftenGuarded) break;
      leadIn.push(cached);
      at += cached.length;
    }
    return [];
  }

  /** Requests the places that an instruction leads to, and gives whether its block may go on after it. */
  private follow(
    cached: CachedInstruction,
    here: Place,
    branches: Goto[],
    recorder: Recorder,
    procedure: Procedure,
  ): boolean {
    const next = (here & ~0xffff) | recorder.next;
    const jumps = unconditionalTargets(cached, recorder, next);
    if (isCall(cached.instruction)) {
      for (const target of jumps) {
        this.request(target, { depth: procedure.depth + 1, returnPlaces: new Set() }).returnPlaces.add(next);
        this.entries.add(target);
      }
      // An INT that has never run may be the program's end, with data after it.
      if (jumps.length > 0) this.request(next, procedure);
      this.entries.add(next);
      return false;
    }
    const isLeaving = isReturn(cached.instruction);
    const owner = isLeaving ? { depth: procedure.depth - 1, returnPlaces: new Set<Place>() } : procedure;
    let isLoopEnd = false;
    for (const target of [...branches.map(({ place }) => place), ...jumps]) {
      this.request(target, owner);
      if (isLeaving) this.entries.add(target);
      else if (target >>> 0 <= here >>> 0) {
        if (target !== here || !isRepeatedString(cached.instruction)) this.backwardTargets.add(target);
        isLoopEnd = true;
      }
    }
    return jumps.length === 0 && !isLoopEnd;
  }

  /** Ties each jump to its target's block, now that all blocks are known. */
  private link(): Survey {
    for (const [index, { jump, procedure }] of this.dynamicJumps.entries()) {
      const likely = new Set([
        ...profileOf(jump.from).targets,
        ...(isReturn(jump.from.instruction) ? procedure.returnPlaces : []),
      ]);
      const targets = [...likely].filter((place) => this.blocks.has(place));
      expandDynamicJump(jump, targets, index + 1);
    }
    for (const block of this.blocks.values()) {
      block.isEntry = this.entries.has(block.place);
      block.isBackwardTarget = this.backwardTargets.has(block.place);
    }
    const blocks = [...this.blocks.values(), ...this.laterRounds.values()];
    for (const { gotos } of blocks) for (const goto of gotos) goto.target ??= this.blocks.get(goto.place);
    const { instructions, size, callOuts } = this;
    const dynamicJumps = this.dynamicJumps.map(({ jump }) => jump.from);
    return { blocks, instructions, dynamicJumps, size, callOuts };
  }
}
