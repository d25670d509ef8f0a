import type { LucideIcon } from "lucide-preact";
import type { ComponentType } from "preact";
import type { Right } from "../../api/box";
import { route } from "../../lib/route";
import { may } from "../state/session";

export interface Screen {
  path: string;
  title(): string;
  icon: LucideIcon;
  /** Any one of these lets a person in. */
  rights: Right[];
  View: ComponentType;
  dark?: boolean;
}

/** The screens that this person may use, and the one to show: the address's, or else their first. */
export function choose(screens: Screen[]) {
  const allowed = screens.filter(({ rights }) => rights.some(may));
  return { allowed, current: allowed.find(({ path }) => `${route.value}/`.startsWith(`${path}/`)) ?? allowed[0] };
}
