import type { Line } from "../../../api/box";

/** Whether the line is something to serve. */
export const isFood = (line: Line) => !line.fee && !line.void;

/** Whether the kitchen has yet to hear of it. */
export const isWaiting = (line: Line) => isFood(line) && !line.fired;
