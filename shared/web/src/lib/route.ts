import { batch, signal } from "@preact/signals";

/** The address after `#/`, without its query: "office/menu". */
export const route = signal("");

export const href = (path: string) => `#/${path}`;

export function go(path: string) {
  route.value = path;
  location.hash = href(path);
}

/** Follows the address. A link's query holds secrets, so it is handed over once and kept out of the history. */
export function followAddress(takeSecrets: (query: URLSearchParams) => void) {
  function follow() {
    const [path = "", query] = location.hash.replace(/^#\/?/, "").split("?");
    batch(() => {
      route.value = path;
      if (!query) return;
      takeSecrets(new URLSearchParams(query));
      history.replaceState(null, "", href(path));
    });
  }
  addEventListener("hashchange", follow);
  follow();
}
