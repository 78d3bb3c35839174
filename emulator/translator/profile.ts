import type { CachedInstruction } from "../cpu/code-cache.js";
import type { Place } from "./statements.js";
import type { HostFunction } from "./wasm.js";

/** One compiled function, and what it was made from. */
export interface Region {
  readonly run: HostFunction;
  /** Its position in the dispatcher's table. */
  readonly index: number;
  /** The budget that it needs, to be sure of not overrunning between two checks. */
  readonly margin: number;
  readonly size: number;
  readonly checksReads: boolean;
  /** If one of these changes, the region is wrong. */
  readonly instructions: ReadonlySet<CachedInstruction>;
  readonly dynamicJumps: readonly CachedInstruction[];
  /** The instructions at which it is entered. */
  readonly entries: Set<CachedInstruction>;
}

export interface Entry {
  readonly place: Place;
  readonly region: Region;
  /** The index of its block. */
  readonly label: number;
}

/** More targets than a jump table of bytes has. */
const MOST_TARGETS = 256;
export const GUARD_HITS_TOLERATED = 64;
/** Templates report one jump in this many. It is a prime, so that it keeps step with hardly any loop. */
export const SAMPLE = 127;
const WARM: number = 4 * SAMPLE;

/** What the translator has learnt about one instruction. */
export class Profile {
  /** Arrivals by a jump, while there was no entry. */
  heat = 0;
  /** Multiplies the heat that it takes. It doubles with each translation from here, as a second means one was wasted. */
  patience = 1;
  /** How often it has been due, and has been left to the interpreter to look at. */
  studies = 0;
  /** Whether hot code runs straight on into it, and a region had no room left for it. */
  isCutOff = false;
  entry: Entry | undefined = undefined;
  regions: Region[] = [];
  /** Where it has jumped to. */
  readonly targets: Place[] = [];
  /** Whether translated code has given up on it for a device, and how often for another guard. */
  reachesDevice = false;
  guardHits = 0;
  private lastTarget: Place | undefined = undefined;

  /** Whether it has been jumped to often enough to be worth taking into a region. */
  get isWarm(): boolean {
    return this.heat >= WARM || this.patience > 1 || this.regions.length > 0;
  }

  /** Whether translated code should call the interpreter when it meets a guard here, and not leave. */
  get isOftenGuarded(): boolean {
    return this.guardHits >= GUARD_HITS_TOLERATED;
  }

  noteTarget(place: Place): void {
    if (place === this.lastTarget) return;
    this.lastTarget = place;
    if (this.targets.length < MOST_TARGETS && !this.targets.includes(place)) this.targets.push(place);
  }
}

export function profileOf(cached: CachedInstruction): Profile {
  cached.profile ??= new Profile();
  return cached.profile as Profile;
}
