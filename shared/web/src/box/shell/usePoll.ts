import { useEffect } from "preact/hooks";

/** Loads a feed again and again while a component is on screen, for what changes with no news from the box. */
export function usePoll({ reload }: { reload(): void }, everyMs: number) {
  useEffect(() => {
    const timer = setInterval(reload, everyMs);
    return () => clearInterval(timer);
  }, [reload, everyMs]);
}
