/** The round sums above what is due that a guest is likely to hand over, in minor units: 40, 50 and 100 for 32. */
export function roundSums(due: number, digits: number, count: number) {
  const sums = new Set<number>();
  for (let power = 10 ** digits; due > 0 && sums.size < count; power *= 10) {
    for (const note of [5 * power, 10 * power]) {
      const sum = Math.ceil(due / note) * note;
      // Nobody makes up a large bill from small notes.
      if (sum > due && note * 5 >= due) sums.add(sum);
    }
  }
  return [...sums].slice(0, count);
}
