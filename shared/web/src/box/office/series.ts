/** As many tables as a store can have. */
const longest = 1000;

const numbered = /^(.*?)(\d+)(\D*)$/;

/** The names from one to another, such as A1 to A20, or 08号 to 12号. There are none if the two do not make a run. */
export function series(first: string, last: string): string[] {
  if (!last) return first ? [first] : [];
  const [, prefix, from = "", suffix] = numbered.exec(first) ?? [];
  const [, lastPrefix, to = "", lastSuffix] = numbered.exec(last) ?? [];
  const length = Number(to) - Number(from) + 1;
  const alike = (lastPrefix === prefix && lastSuffix === suffix) || last === to;
  if (!from || !to || !alike || length > longest) return [];
  return Array.from({ length }, (_, i) => prefix + String(Number(from) + i).padStart(from.length, "0") + suffix);
}
