import { TEMPLATE_KEY_ROWS, TEMPLATE_KEYS_OFFSET } from "../../core/layout.js";
import type { Memory } from "../../core/memory.js";

const ROW_LENGTH = 256;
/** An entry from this up is a branch, and its lower bits are the row for the next byte. */
export const FIRST_BRANCH = 0x8000;
/** Any other entry has a template's number above its instruction's length. */
export const LENGTH_BITS = 4;
/** None has the number 0. Nor are many more worth having, since engines optimise a large function slowly. */
export const MOST_TEMPLATES: number = (FIRST_BRANCH >> LENGTH_BITS) - 1;

/**
 * The table from an instruction's first bytes to its template, or to 0. Its first 256 rows are indexed by two
 * bytes at once, and are enough for all instructions with no prefix.
 */
export class Keys {
  private readonly entries: Uint16Array;
  private rows: number = ROW_LENGTH;

  constructor(private readonly memory: Memory) {
    this.entries = new Uint16Array(memory.buffer, TEMPLATE_KEYS_OFFSET, TEMPLATE_KEY_ROWS * ROW_LENGTH);
  }

  /** Whether the bytes at an address start with a key. */
  has(address: number): boolean {
    const { bytes } = this.memory;
    let entry = this.entries[bytes[address + 1] * ROW_LENGTH + bytes[address]];
    for (let at = address + 2; entry >= FIRST_BRANCH; at++)
      entry = this.entries[(entry - FIRST_BRANCH) * ROW_LENGTH + bytes[at]];
    return entry !== 0;
  }

  /** Does nothing if the table is full. */
  add(key: Uint8Array, template: number, length: number): void {
    const { entries } = this;
    const entry = (template << LENGTH_BITS) | length;
    if (key.length === 1) {
      for (let row = 0; row < ROW_LENGTH; row++) entries[row * ROW_LENGTH + key[0]] = entry;
      return;
    }
    let index = key[1] * ROW_LENGTH + key[0];
    for (const byte of key.subarray(2)) {
      if (entries[index] === 0 && this.rows === TEMPLATE_KEY_ROWS) return;
      entries[index] ||= FIRST_BRANCH + this.rows++;
      index = (entries[index] - FIRST_BRANCH) * ROW_LENGTH + byte;
    }
    entries[index] = entry;
  }
}
