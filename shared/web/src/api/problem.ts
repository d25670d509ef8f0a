import type { components } from "./box.gen";

export type ProblemBody = Omit<components["schemas"]["Problem"], "title">;

/** A call's failure: the server's refusal, or one of the same shape for a call that got no answer. */
export class Problem extends Error {
  constructor(readonly body: ProblemBody) {
    super(body.detail);
  }

  static local(code: "unreachable" | "unsent_too_long" | "screen_fault", detail = "") {
    return new Problem({ status: code === "unreachable" ? 0 : 400, code, detail });
  }

  static from(error: unknown) {
    return error instanceof Problem ? error : Problem.local("screen_fault", String(error));
  }

  get code() {
    return this.body.code;
  }

  /** The right that someone would have to lend for the command to go through, if that is all it lacks. */
  get wantedRight() {
    return this.code === "approval_needed" ? String(this.body.args?.right) : undefined;
  }

  /**
   * Whether the command certainly took no effect. A caller's token is checked before their idempotency key,
   * so being turned away says nothing about an earlier try. An approval is asked for after the key is checked.
   */
  get final() {
    const { status } = this.body;
    if (this.wantedRight) return true;
    return status >= 400 && status < 500 && ![401, 403, 408, 429].includes(status);
  }
}
