// Where things lie in the one block of memory that the interpreter and translated code share.

/** All that 21 address lines reach, and a page for an access that starts at the very end. Most is never touched. */
export const ADDRESS_SPACE = 0x201000;
/** One byte of `Guard` bits for each guest byte. */
export const GUARDS_OFFSET: number = ADDRESS_SPACE;
/** Times a guard, that guard in each of four bytes. */
export const EACH_BYTE = 0x01010101;
export const REGISTERS_OFFSET: number = 2 * ADDRESS_SPACE;
/** The translator's table from CS:IP to translated code. */
export const ENTRIES_OFFSET: number = REGISTERS_OFFSET + 0x1000;
export const ENTRY_COUNT = 0x8000;
export const ENTRY_BYTES = 8;
/** The table from an instruction's bytes to its template, in rows of 256 words. */
export const TEMPLATE_KEYS_OFFSET: number = ENTRIES_OFFSET + ENTRY_COUNT * ENTRY_BYTES;
export const TEMPLATE_KEY_ROWS = 512;

export const WASM_PAGE_BYTES = 0x10000;
export const WASM_PAGES: number = Math.ceil((TEMPLATE_KEYS_OFFSET + TEMPLATE_KEY_ROWS * 512) / WASM_PAGE_BYTES);
