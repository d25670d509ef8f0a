import "./Button.css";
import type { LucideIcon } from "lucide-preact";
import type { ComponentChildren, ComponentProps } from "preact";

interface Look {
  kind?: "plain" | "primary" | "tinted" | "quiet" | "danger";
  large?: boolean;
  icon?: LucideIcon;
  children?: ComponentChildren;
}

function dress<Props extends Look>({ kind = "plain", large, icon: Icon, children, ...rest }: Props) {
  return {
    ...rest,
    class: `button button-${kind}${large ? " button-large" : ""}`,
    children: [Icon && <Icon key="icon" size={20} />, children],
  };
}

export function Button(props: Look & ComponentProps<"button">) {
  return <button type="button" {...dress(props)} />;
}

export function LinkButton(props: Look & { href: string; download?: string }) {
  return <a {...dress(props)} />;
}

export function IconButton({ label, ...props }: Look & { label: string; onClick(): void; disabled?: boolean }) {
  return <Button kind="quiet" aria-label={label} title={label} data-icon {...props} />;
}
