import type { paths } from "./hq.gen";
import type { Routes } from "./routes";

export type Api = Routes<paths>;

export type Store = Api["GET /v1/stores"]["answer"]["stores"][number];
