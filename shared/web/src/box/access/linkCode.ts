import { stored } from "../../lib/stored";

/** The code of the set-up or pairing link that opened this tab, until it is used. */
export const linkCode = stored(sessionStorage, "link-code", "");
