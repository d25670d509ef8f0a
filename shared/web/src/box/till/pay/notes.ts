/** Up to three round sums that a guest may hand over, in minor units like what is due: 40, 50 and 100 for 32. */
export function roundSums(due: number, digits: number) {
  const unit = 10 ** digits;
  // Guests break a hundred for anything, but a larger note only for a bill that uses a good part of it.
  const largest = Math.max(100 * unit, 3 * due);
  const sums = new Set<number>();
  for (let power = unit; power < largest; power *= 10) {
    for (const note of [5 * power, 10 * power]) if (note <= largest) sums.add(Math.ceil(due / note) * note);
  }
  return [...sums].filter((sum) => sum > due).slice(-3);
}
