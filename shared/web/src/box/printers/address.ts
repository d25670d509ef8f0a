// A printer's URL as the parts that a form shows. The box judges them.

export const links = ["tcp", "usb", "serial", "screen"] as const;

export interface Address {
  link: (typeof links)[number];
  /** What follows the slashes. */
  place: string;
  options: Record<string, string>;
}

export function readAddress(url: string): Address {
  const [, scheme, place = "", query] = /^(\w*):?(?:\/\/)?([^?]*)\??(.*)$/s.exec(url) ?? [];
  return {
    link: links.find((link) => link === scheme) ?? "tcp",
    place,
    options: Object.fromEntries(new URLSearchParams(query)),
  };
}

export function writeAddress({ link, place, options }: Address) {
  const query = String(new URLSearchParams(options));
  return `${link}:${place && "//"}${place}${query && "?"}${query}`;
}

export function withoutProfile(url: string) {
  const address = readAddress(url);
  delete address.options.profile;
  return writeAddress(address);
}
