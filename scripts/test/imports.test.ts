import { expect, test } from "vitest";
import { importProblems } from "../src/imports/rules.js";
import { core, plugin, smallWorkspace } from "./support/workspaces.js";

const manifest = plugin("one", {
  files: ["dist", "!dist/browser"],
  dependencies: { "@docket-agent/kit": "workspace:*", "@acme/used": "^1.0.0" },
  devDependencies: { "@acme/tool": "^1.0.0" },
});
const problemsOf = (file, text) =>
  importProblems(smallWorkspace({ "plugins/one/package.json": manifest, [file]: `// first line\n${text}\n` }));
const layers = ["testing", "host", "operator", "dispatcher", "gates", "task", "contract"];

test("a layer of core imports those after it, and none before it, even for types", () => {
  const files = {};
  const expected = [];
  for (const [i, from] of layers.entries()) {
    for (const [j, to] of layers.entries()) {
      files[`core/src/${from}/deep/${to}.ts`] = `import type { A } from "../../${to}/a.js";`;
      if (j < i) expected.push(`core/src/${from}/deep/${to}.ts:1: ${from}/ may not import ${to}/`);
    }
  }
  const found = importProblems(smallWorkspace(files)).map((problem) => problem.split(". ")[0]);
  expect(found.sort()).toEqual(expected.sort());
  expect(found).toHaveLength(21);
});

const [task, host, one, kit] = ["core/src/task", "core/src/host", "plugins/one/src", "plugins/kit/src"].map(
  (folder) => `${folder}/a.ts`,
);

test.each([
  [task, 'export * from "../host/b.js";', "task/ may not import host/"],
  [task, 'await import("../gates/b.js");', "task/ may not import gates/"],
  [task, 'type B = import("../gates/b.js").B;', "task/ may not import gates/"],
  [host, 'import "@docket-agent/one";', "core may not import"],
  [host, `import "${core}/testing";`, "core may not import"],
  [host, 'import "../../../plugins/one/src/index.js";', "is outside core"],
  [task, 'import { readFileSync } from "node:fs";', "does no I/O"],
  [task, 'import fs from "fs";', "does no I/O"],
  [task, 'import { randomUUID } from "node:crypto";', "does no I/O"],
  [task, 'import { request } from "undici";', "does no I/O"],
  [task, "await import(name);", "a computed name"],
  [task, "Date.now();", "may not use Date.now"],
  [task, "new Date();", "may not use new Date()"],
  [task, "Math.random();", "may not use Math.random"],
  [task, 'await fetch("/");', "may not use fetch()"],
  [task, "process.env.HOME;", "may not use process.env"],
  [task, "const { env } = process;", "may not use process"],
  ["core/src/contract/a.ts", 'import "node:child_process";', "does no I/O"],
  [one, `import { codedError } from "${core}/client";`, "only types from core"],
  [one, `import { type Plugin } from "${core}";`, "only types from core"],
  [one, `export { a } from "${core}";`, "only types from core"],
  [one, `await import(\`${core}/host\`);`, "only types from core"],
  [one, `createRequire(import.meta.url)("${core}");`, "only types from core"],
  [one, `require("${core}");`, "only types from core"],
  [one, 'import type { A } from "@docket-agent/two";', "may not import @docket-agent/two"],
  [one, 'import "@docket-agent/deployment-base";', "may not import @docket-agent/deployment-base"],
  [one, 'import "../../two/src/index.js";', "is outside plugins/one"],
  [one, 'import "../../../core/src/task/gates.js";', "is outside plugins/one"],
  [one, 'export const later = () => import("@acme/tool/deep");', "@acme/tool is not installed with @docket-agent/one"],
  [one, 'import "unlisted";', "unlisted is not installed"],
  ["plugins/one/src/browser-side.ts", 'import "@acme/tool";', "@acme/tool is not installed"],
  [kit, `import { a } from "${core}";`, "only types from core"],
  [kit, 'import "@docket-agent/one";', "may not import @docket-agent/one"],
])("%s may not hold %s", (file, text, message) => {
  expect(problemsOf(file, text)).toEqual([expect.stringContaining(message)]);
  expect(problemsOf(file, text)[0]).toContain(`${file}:2: `);
});

test.each([
  [one, `import type { Plugin } from "${core}"; export type { Judge } from "${core}";`],
  [one, 'import { a } from "@docket-agent/kit"; import "node:fs"; import "./b.js";'],
  [one, `const text = 'import { a } from "${core}"'; // import "@docket-agent/two"`],
  [task, 'import { createHash } from "node:crypto"; import type { Logger } from "pino"; new Date(given);'],
  [host, 'import "node:fs"; Date.now(); createRequire(import.meta.url)("../../package.json");'],
  [one, 'import type { A } from "@acme/tool"; await import("@acme/used/deep");'],
  ["plugins/one/src/browser/a.ts", 'import "@acme/tool";'],
  ["plugins/one/test/a.test.ts", `import { loadPlugin } from "${core}/testing";`],
])("%s may hold %s", (file, text) => expect(problemsOf(file, text)).toEqual([]));

test("a file of core in no layer is refused, and so is one that cannot be parsed", () => {
  expect(problemsOf("core/src/utils/a.ts", "")).toEqual([expect.stringContaining("in no layer")]);
  expect(() => problemsOf(one, "import {")).toThrow(`${one} cannot be parsed`);
});
