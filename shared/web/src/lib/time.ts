import { signal } from "@preact/signals";

export const pause = (ms: number) => new Promise<void>((resume) => setTimeout(resume, ms));

/** This device's clock in milliseconds, once a second. */
export const now = signal(Date.now());

setInterval(() => {
  now.value = Date.now();
}, 1000);
