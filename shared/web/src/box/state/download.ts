import type { Route } from "../../api/box";
import { box } from "./session";

const patienceMs = 60_000;

/** Saves a file under the name that the box gives it. A plain link could not carry the token. */
export async function download(route: Route, parts?: Parameters<typeof box.open>[2]) {
  const response = await box.open(route, AbortSignal.timeout(patienceMs), parts);
  const href = URL.createObjectURL(await response.blob());
  const name = response.headers.get("Content-Disposition")?.split("filename=")[1] ?? "";
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(URL.revokeObjectURL, patienceMs, href);
}
