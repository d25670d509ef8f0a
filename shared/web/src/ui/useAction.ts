import { useSignal } from "@preact/signals";
import { Problem } from "../api/problem";

/** Runs what a tap asked for, one at a time, and keeps why it failed. */
export function useAction() {
  const busy = useSignal(false);
  const problem = useSignal<Problem>();

  async function run(action: () => unknown) {
    if (busy.peek()) return;
    busy.value = true;
    problem.value = undefined;
    try {
      await action();
    } catch (error) {
      problem.value = Problem.from(error);
    } finally {
      busy.value = false;
    }
  }

  return { run, busy: busy.value, problem: problem.value };
}
