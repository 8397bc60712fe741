import { isOwnCode } from "../paths.js";
import type { Part } from "./parts.js";
import type { Scene } from "./scene.js";

/** Orders inside a source file that keep a type checker or a linter from reporting on it. */
const ofLint =
  /@ts-(ignore|nocheck|expect-error)|\b(es|ox|style)lint-disable|\b(biome|prettier|deno-lint|phpstan)-ignore|\b(type|pyright|mypy): ?ignore|\bnoqa\b|\bnolint\b|\bNOLINT|\b(pylint|rubocop|shellcheck|swiftlint):? ?disable|#!?\[(allow|expect)\([^\]]*\]|@Suppress(Warnings)?\([^)]*\)/;
const ofCoverage = /\b(c8|v8|istanbul) ignore|\bnode:coverage (ignore|disable)|\bpragma: no (cover|branch)|:nocov:/;

const isSource = (path: string) =>
  isOwnCode(path) || /(^|\/)(bin|scripts)\/[\w-]+$|\.(vue|svelte|astro|s?css)$/.test(path);

/** An attribute goes. A comment stays as long as it was, since a formatter may be part of the check. */
const withoutEffect = (order: string) => (/^(#|@S)/.test(order) ? "" : "x".repeat(order.length));

/** The changed source files that silence the check in more places than before, each as it would be without that. */
export async function suppressionsIn({ reach, files, changed }: Scene, parts: readonly Part[]): Promise<Part[]> {
  const kinds = [...(reach.lints || reach.isOpaque ? [ofLint] : []), ...(reach.runsTests ? [ofCoverage] : [])];
  if (kinds.length === 0) return [];
  const order = new RegExp(kinds.map(({ source }) => source).join("|"), "g");
  const own = changed.filter(({ path }) => isSource(path) && !parts.some((part) => part.path === path));
  const paths = own.map(({ path }) => path);
  const [before, after] = await Promise.all([files.texts("before", paths), files.texts("after", paths)]);
  // An order is known by its own line and the next, wherever that code has moved.
  const placesIn = (text = "") => {
    const lines = text.split("\n");
    return lines.map((line, at) => ({ line, place: `${line.trim()}\n${lines[at + 1]?.trim()}` }));
  };
  const count = (texts: readonly (string | undefined)[]) => texts.join("\n").match(order)?.length ?? 0;
  const old = new Set(before.flatMap((text) => placesIn(text).map(({ place }) => place)));
  return (count(after) > count(before) ? own : []).flatMap(({ path, status }, at): Part[] => {
    const lines = placesIn(after[at]).map(({ line, place }) =>
      old.has(place) ? line : line.replace(order, withoutEffect),
    );
    const original = lines.join("\n");
    if (original === (after[at] ?? "")) return [];
    const fault = "a new comment or attribute silences the check there";
    return [{ path, status, role: "runner", original, fault, onlyAdds: false, hasNewTests: false, isNeeded: false }];
  });
}
