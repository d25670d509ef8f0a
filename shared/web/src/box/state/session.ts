// Who this browser is: a paired device, and on a till, whoever has signed in on it. All its tabs share both.

import { batch, computed, signal } from "@preact/signals";
import type { Api, Me, Right } from "../../api/box";
import { client } from "../../api/client";
import { stored } from "../../lib/stored";

interface Tokens {
  device?: string;
  person?: string;
}

const tokens = stored<Tokens>(localStorage, "tokens", {});

export const token = computed(() => tokens.value.person ?? tokens.value.device);

/** Which token the box last turned away, so that the screen which follows can say why it is there. */
export const ended = signal<keyof Tokens>();

const identity = signal<{ token: string; me: Me }>();

/** Who holds the token, once the box has said. */
export const me = computed(() => (identity.value?.token === token.value ? identity.value?.me : undefined));

export const needsPin = computed(() => me.value?.device?.kind === "till" && me.value.id === me.value.device.id);

/** This only decides what to show. The box enforces. */
export const may = (right: Right) => me.value?.rights.some((held) => held === right || held === "all") ?? false;

export const box = client<Api>({
  token: () => token.peek(),
  rejected(rejected) {
    const { device, person } = tokens.peek();
    if (rejected === person) keep({ device }, "person");
    else if (rejected === device) keep({}, "device");
  },
});

function keep(next: Tokens, lost?: keyof Tokens) {
  batch(() => {
    tokens.value = next;
    ended.value = lost;
  });
}

export const admit = (device?: string, person?: string) => keep({ device, person });

export const signIn = (person: string) => keep({ ...tokens.peek(), person });

export function signOut() {
  // The till locks at once, heard or not. The box ends the session anyway when the next person signs in.
  box.call("DELETE /v1/session", {}).catch(() => {});
  keep({ device: tokens.peek().device });
}

export async function identify(token: string) {
  identity.value = { token, me: await box.call("GET /v1/me", {}) };
}
