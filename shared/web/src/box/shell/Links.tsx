import { href } from "../../lib/route";
import type { Screen } from "./screens";

export function Links({ screens, current, onGo }: { screens: Screen[]; current?: Screen; onGo?(): void }) {
  return screens.map(({ path, icon: Icon, title }) => (
    <a key={path} href={href(path)} aria-current={path === current?.path ? "page" : undefined} onClick={onGo}>
      <Icon size={22} />
      <span>{title()}</span>
    </a>
  ));
}
