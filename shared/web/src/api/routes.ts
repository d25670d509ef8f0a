// Turns generated OpenAPI types into a table by route, spelt as in the Go source: "POST /v1/orders/{id}/lines".

type Method = "get" | "post" | "put" | "delete";

type Operations<Paths> = {
  [Path in keyof Paths & string]: {
    [M in Method]: Paths[Path] extends Record<M, infer Op> ? { route: `${Uppercase<M>} ${Path}`; op: Op } : never;
  }[Method];
}[keyof Paths & string];

type Json<T> = { content: { "application/json": T } };

type BodyOf<Op> = Op extends { requestBody: Json<infer Body> }
  ? { body: Body }
  : Op extends { requestBody: object }
    ? { body: Blob }
    : unknown;

type RequestOf<Op> = BodyOf<Op> &
  (Op extends { parameters: { path: infer Path } } ? { path: Path } : unknown) &
  (Op extends { parameters: { query?: infer Query } } ? { query?: Query } : unknown);

type AnswerOf<Op> = Op extends { responses: { 200: Json<infer Answer> } | { 201: Json<infer Answer> } }
  ? Answer
  : never;

export type Routes<Paths> = {
  [Entry in Operations<Paths> as Entry["route"]]: { request: RequestOf<Entry["op"]>; answer: AnswerOf<Entry["op"]> };
};
