/** Whether two ranges of `length` words are equal. */
export function isSameRange(
  first: Int32Array,
  firstAt: number,
  second: Int32Array,
  secondAt: number,
  length: number,
): boolean {
  // Four words to a branch, and `| 0` against overflow checks, make this twice as fast.
  let index = 0;
  for (; index + 4 <= length; index += 4) {
    const a = (firstAt + index) | 0;
    const b = (secondAt + index) | 0;
    const firstPair = (first[a] ^ second[b]) | (first[(a + 1) | 0] ^ second[(b + 1) | 0]);
    const secondPair = (first[(a + 2) | 0] ^ second[(b + 2) | 0]) | (first[(a + 3) | 0] ^ second[(b + 3) | 0]);
    if (firstPair | secondPair) return false;
  }
  for (; index < length; index++) if (first[firstAt + index] !== second[secondAt + index]) return false;
  return true;
}
