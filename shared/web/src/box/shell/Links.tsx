import { href } from "../../lib/route";
import type { choose } from "./screens";

export function Links({ allowed, current }: ReturnType<typeof choose>) {
  return allowed.map(({ path, icon: Icon, title }) => (
    <a key={path} href={href(path)} aria-current={path === current?.path ? "page" : undefined}>
      <Icon size={22} />
      {title()}
    </a>
  ));
}
