import { useEffect, useState } from "preact/hooks";
import { Problem } from "../api/problem";
import { pause } from "../lib/time";
import { hq } from "./session";

const refreshMs = 1500;

async function load(date: string) {
  const [{ tenant }, overview] = await Promise.all([
    hq.call("GET /v1/me", {}),
    hq.call("GET /v1/stores", { query: { date } }),
  ]);
  const chain = await hq.call("GET /v1/reports/day", { query: { date: overview.date } }).catch((error) => {
    // Sales in several currencies have no total, but each store still has its own.
    if (Problem.from(error).code !== "mixed_currencies") throw error;
  });
  return { tenant, ...overview, chain };
}

export type Overview = Awaited<ReturnType<typeof load>>;

/** The chain on a day, or with no date on its latest, refreshed for as long as it is shown. */
export function useOverview(date: string) {
  const [overview, setOverview] = useState<Overview>();
  const [stale, setStale] = useState(false);
  useEffect(() => {
    let shown = true;
    async function refresh() {
      for (; shown; await pause(refreshMs)) {
        const latest = await load(date).catch(() => undefined);
        if (!shown) return;
        setStale(!latest);
        if (latest) setOverview(latest);
      }
    }
    void refresh();
    return () => {
      shown = false;
    };
  }, [date]);
  return { overview, stale };
}
