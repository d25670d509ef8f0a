// Commands that must take effect exactly once, whatever becomes of the network or the tab.
//
// Each is stored with its idempotency key before it is first sent, and stays until the box has decided it. Any tab
// may send any of them: the key makes that safe, so tabs need no lock. Each has an entry of its own in the storage,
// so that no tab overwrites another's.

import { computed, signal } from "@preact/signals";
import type { Answer, Request, Route } from "../../api/box";
import { newKey } from "../../api/client";
import { Problem } from "../../api/problem";
import { read } from "../../lib/stored";
import { now, pause } from "../../lib/time";
import { box, me, needsPin } from "./session";

const prefix = "tillbox.unsent.";
const retryMs = 500;
/** A command this old may have lost its tab. */
const orphanMs = 5000;
/** The box keeps keys for 7 days. After that, sending one again could make a second sale. */
const lifeMs = 6 * 24 * 60 * 60 * 1000;

export interface Command<R extends Route = Route> {
  route: R;
  request: Request<R>;
  key: string;
  madeAt: number;
}

const deliveries = signal<{ command: Command; answer: Promise<unknown> }[]>([]);

/** The commands that have waited long enough for staff to be told. */
export const overdue = computed(() =>
  deliveries.value.map(({ command }) => command).filter(({ madeAt }) => now.value - madeAt > 1000),
);

const deliveryOf = (key: string) => deliveries.peek().find(({ command }) => command.key === key);

export function command<R extends Route>(route: R, request: Request<R>): Command<R> {
  return { route, request, key: newKey(), madeAt: Date.now() };
}

async function untilDecided({ route, request, key, madeAt }: Command) {
  for (; Date.now() - madeAt < lifeMs; await pause(retryMs)) {
    if (!me.peek() || needsPin.peek()) continue;
    try {
      return await box.call(route, request, key);
    } catch (error) {
      if (Problem.from(error).final) throw error;
    }
  }
  throw Problem.local("unsent_too_long");
}

/** Sends a command until the box answers or refuses it. Delivering it again gives the same answer. */
export function deliver<R extends Route>(command: Command<R>): Promise<Answer<R>> {
  let answer = deliveryOf(command.key)?.answer;
  if (!answer) {
    localStorage.setItem(prefix + command.key, JSON.stringify(command));
    answer = untilDecided(command).finally(() => {
      localStorage.removeItem(prefix + command.key);
      deliveries.value = deliveries.peek().filter((delivery) => delivery.command !== command);
    });
    deliveries.value = [...deliveries.peek(), { command, answer }];
  }
  return answer as Promise<Answer<R>>;
}

/** Hands over the stored commands that this tab is not sending: at once, and later whenever a tab leaves one behind. */
export function adoptUnsent(adopt: (command: Command) => void) {
  function sweep(madeBefore: number) {
    const commands = Object.keys(localStorage).flatMap((name) =>
      name.startsWith(prefix) ? (read<Command>(localStorage, name) ?? []) : [],
    );
    for (const command of commands.sort((a, b) => a.madeAt - b.madeAt)) {
      if (command.madeAt < madeBefore && !deliveryOf(command.key)) adopt(command);
    }
  }
  sweep(Number.POSITIVE_INFINITY);
  setInterval(() => sweep(Date.now() - orphanMs), orphanMs);
}
