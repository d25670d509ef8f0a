import "./Banner.css";
import type { LucideIcon } from "lucide-preact";
import type { ComponentChildren } from "preact";

interface Props {
  level: "alarm" | "caution";
  icon: LucideIcon;
  title: string;
  detail?: string;
  children?: ComponentChildren;
}

/** Trouble that lasts, across the top of the screen. It cannot be dismissed: it goes when the trouble does. */
export function Banner({ level, icon: Icon, title, detail, children }: Props) {
  return (
    <div class={`banner banner-${level}`} role="alert">
      <Icon size="1.5em" />
      <p class="grow">
        <strong>{title}</strong> {detail}
      </p>
      {children}
    </div>
  );
}
