import { copy, type Snapshot } from "../../core/state.js";
import { isSameRange } from "../../core/words.js";

const PAGE_WORDS = 1024;
/** Most of a guest's memory is never used. */
const BLANK_PAGE = new Int32Array(PAGE_WORDS);
/** What a reference or a small field takes, roughly. */
const SLOT_BYTES = 16;

type LargeArray = Uint8Array | Int32Array;

/** A large array as pages, each shared with the snapshot before unless it changed. */
class PagedArray {
  readonly pages: Int32Array[] = [];
  private readonly isBytes: boolean;

  constructor(array: LargeArray, previous: unknown) {
    this.isBytes = array instanceof Uint8Array;
    const words = new Int32Array(array.buffer, array.byteOffset, array.byteLength / 4);
    const oldPages = previous instanceof PagedArray ? previous.pages : [];
    for (let start = 0; start < words.length; start += PAGE_WORDS) {
      const old = oldPages[start / PAGE_WORDS] ?? BLANK_PAGE;
      this.pages.push(isSameRange(words, start, old, 0, PAGE_WORDS) ? old : words.slice(start, start + PAGE_WORDS));
    }
  }

  join(): LargeArray {
    const words = new Int32Array(this.pages.length * PAGE_WORDS);
    for (const [index, page] of this.pages.entries()) words.set(page, index * PAGE_WORDS);
    return this.isBytes ? new Uint8Array(words.buffer) : words;
  }
}

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && Object.getPrototypeOf(value) === Object.prototype;
}

function mapFields(value: unknown, convert: (field: unknown, name: string) => unknown): unknown {
  if (!isRecord(value) || Object.isFrozen(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([name, field]) => [name, convert(field, name)]));
}

function pack(value: unknown, previous: unknown): unknown {
  const isArray = value instanceof Uint8Array || value instanceof Int32Array;
  if (isArray && value.byteLength % (4 * PAGE_WORDS) === 0) return new PagedArray(value, previous);
  if (!isRecord(value)) return copy(value);
  return mapFields(value, (field, name) => pack(field, isRecord(previous) ? previous[name] : undefined));
}

function unpack(value: unknown): unknown {
  return value instanceof PagedArray ? value.join() : mapFields(value, unpack);
}

/** Keeps snapshots small by sharing what they have in common, and knows how much memory they take together. */
export class SnapshotStore {
  bytes = 0;
  private readonly references = new Map<object, number>();

  /** Copies what it keeps of `snapshot`. `previous` is a packed snapshot from about the same time. */
  add(snapshot: Snapshot, previous: object | undefined): object {
    const packed = pack(snapshot, previous) as object;
    this.count(packed, 1);
    return packed;
  }

  remove(packed: object): void {
    this.count(packed, -1);
  }

  open(packed: object): Snapshot {
    return unpack(packed) as Snapshot;
  }

  private count(value: unknown, change: 1 | -1): void {
    if (typeof value !== "object" || value === null) return;
    const before = this.references.get(value) ?? 0;
    if (before + change === 0) this.references.delete(value);
    else this.references.set(value, before + change);
    if (before !== 0 && before + change !== 0) return;

    const fields = ArrayBuffer.isView(value) ? [] : Object.values(value);
    this.bytes += change * (SLOT_BYTES * (fields.length + 8) + (ArrayBuffer.isView(value) ? value.byteLength : 0));
    for (const field of fields) this.count(field, change);
  }
}
