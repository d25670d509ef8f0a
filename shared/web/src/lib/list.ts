type Identified = { id: string };

export const without = <T extends Identified>(list: T[], id: string) => list.filter((item) => item.id !== id);

/** Puts an item in place of the one with its id, or else last. */
export const upsert = <T extends Identified>(list: T[], item: T) =>
  list.some(({ id }) => id === item.id) ? list.map((old) => (old.id === item.id ? item : old)) : [...list, item];

export const distinct = <T>(list: T[]) => [...new Set(list)];
