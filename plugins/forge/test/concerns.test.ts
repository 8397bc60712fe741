import { spawn } from "node:child_process";
import { join } from "node:path";
import { temporaryFolder } from "@docket-agent/test-kit/home";
import { expect, test } from "vitest";
import { concernsOf, isCiPath } from "../dist/git/concerns.js";
import { Outbound } from "../dist/git/outbound.js";
import { sh } from "./support/git.js";

const secret = "sesame-0123456789";

/** The concerns about the commits that the script adds to a base which the forge has, and which holds the secret. */
function concernsAfter(script) {
  const home = temporaryFolder();
  const [base, commit] = sh(
    home,
    `git init -qb main .; c() { git add -A; git commit -q --allow-empty -m "\${1:-Work}"; }
    printf '${secret}\\na\\n' > old.txt; mkdir ci; echo a > ci/run; c; git rev-parse HEAD
    ${script}; git rev-parse HEAD`,
  ).split("\n");
  const host = { home, spawn: ([program, ...args], cwd, env) => spawn(program, args, { cwd, env }) };
  const mask = (text) => text.replaceAll(secret, "[masked]");
  const push = { commit, there: [base], others: [base], issue: 4, ownTexts: ["Fix #77 for @ann"], ciPaths: [], mask };
  const { signal } = new AbortController();
  return Outbound.with(host, {}, { gitFolder: join(home, ".git"), base }, signal, (git) => concernsOf(git, push));
}

test.each([
  [
    "work beside a secret that the forge has",
    "echo b >> old.txt; c 'Fixes #4, as `@types/node` and #5 need'",
    undefined,
  ],
  ["a secret that a later commit removes", `echo ${secret} > a; c; rm a; c`, "known secret"],
  [
    "a secret in a file marked as binary",
    `echo '* -diff' > .gitattributes; printf '\\0${secret}' > a; c`,
    "known secret",
  ],
  ["a secret in a message", `c ${secret}`, "known secret"],
  ["a CI change that a later commit takes back", "echo b > ci/run; c; echo a > ci/run; c", "CI files: ci/run"],
  ["a CI file that is moved away", "git mv ci/run moved; c", "CI files: ci/run"],
  [
    "a CI change in a merge itself",
    "git checkout -qb side; c Side; git checkout -q main; git merge -q --no-ff --no-commit side; echo b > ci/run; c",
    "CI files: ci/run",
  ],
  ["a message that closes another issue", "c 'Closes: acme/other#4'", "commit message"],
  ["a message in the operator's words", "c 'Fix #77…'; c 'Fix #77 for @ann'", undefined],
  ["a message that only looks like the operator's", "c 'Fix #7…'", "commit message"],
  ["a message that mentions somebody", "c 'Thanks, @eve'", "commit message"],
])("%s", async (_, script, concern) => {
  expect(await concernsAfter(script)).toEqual(concern ? [expect.stringContaining(concern)] : []);
});

test("CI files are known in any letter case, and so is a link in the place of their folder", () => {
  const paths = [".GitHub/workflows/a.yml", ".github", "app/Jenkinsfile", ".gitlab-ci.yml", "ops", "ops/deploy/a.sh"];
  expect(paths.filter((path) => !isCiPath(path, ["ops/deploy"]))).toEqual([]);
  expect(["cities.ts", "src/ci/a.ts", "ops/a.sh"].filter((path) => isCiPath(path, ["ops/deploy"]))).toEqual([]);
});
