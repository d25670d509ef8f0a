import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@playwright/test";
import { catalogues } from "../src/i18n/catalogues";
import { repository } from "./support/programs";

const { en, zh } = catalogues;

/** Only the command line, or a call that no screen makes, can meet these. */
const neverOnScreen = ["bad_name", "unknown_store", "unknown_tenant"];

/** Codes that the screens make for themselves. */
const local = ["screen_fault", "unreachable", "unsent_too_long"];

function goSource(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) return entry.name === "node_modules" ? [] : goSource(path);
    return /(?<!_test)\.go$/.test(path) ? readFileSync(path, "utf8") : [];
  });
}

const source = ["edge", "cloud", "shared"].flatMap((folder) => goSource(join(repository, folder))).join("\n");
const found = (pattern: RegExp, text = source) => Array.from(text.matchAll(pattern), ([, name]) => name);

test("every problem that can reach a screen has a translation, and no other does", () => {
  const codes = new Set([
    ...found(/problem\.[A-Z]\w+\(\s*(?:http\.Status\w+,\s*)?"(\w+)"/g),
    ...found(/http\.Status\w+:\s+"(\w+)"/g),
    ...local,
  ]);
  expect(Object.keys(en.problems).sort()).toEqual([...codes].filter((code) => !neverOnScreen.includes(code)).sort());
});

test("translations of a problem mention the same values, and only ones that are sent", () => {
  const sent = ["rule", ...found(/\bWith\("(\w+)"/g)];
  const mentions = (text: string) => found(/{(\w+)}/g, text).sort();
  for (const [code, text] of Object.entries(en.problems)) {
    expect(mentions(zh.problems[code as keyof typeof zh.problems]), code).toEqual(mentions(text));
    expect(sent, code).toEqual(expect.arrayContaining(mentions(text)));
  }
});

test("no part of the catalogues hides a section or a problem of another", async () => {
  const folder = join(repository, "shared/web/src/i18n");
  const files = readdirSync(folder).filter((file) => /= words\(/.test(readFileSync(join(folder, file), "utf8")));
  const modules = await Promise.all(files.map((file) => import(join(folder, file))));
  const parts: { en: { problems: object } }[] = modules.flatMap(Object.values).filter((part) => part.en);
  expect(parts.length).toBeGreaterThan(1);
  const names = parts.flatMap(({ en: { problems, ...sections } }) => [
    ...Object.keys(sections),
    ...Object.keys(problems).map((code) => `problems.${code}`),
  ]);
  expect(names.filter((name, index) => names.indexOf(name) !== index)).toEqual([]);
});
