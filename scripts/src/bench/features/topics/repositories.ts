import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { timed } from "../../figures.js";
import type { Feature } from "../feature.js";
import { type Call, shell, thrice, timeToolCalls } from "../tool-calls.js";

const deep = (file: number) => `packages/p${Math.floor(file / 700)}/src/lib/d${Math.floor(file / 10)}/f${file}.ts`;
const flat = (file: number) => `data/f${file}.ts`;
const contentOf = (file: number) => `export const name${file} = ${file};\n${"// A line of code.\n".repeat(20)}`;
const ignoreRules = Array.from({ length: 25 }, (_, n) => `*.x${n}\nout${n}/\n/top${n}\n**/cache${n}/*.tmp\n`).join("");

/** A checkout whose first commit holds the files, and whose later ones change one each. */
function repository(folder: string, files: number, commits: number): void {
  const data = (text: string) => `data ${text.length}\n${text}\n`;
  const change = (path: string, text: string) => `M 644 inline ${path}\n${data(text)}`;
  const commit = (changes: string) => `commit refs/heads/main\ncommitter B <b@example.com> 0 +0000\ndata 0\n${changes}`;
  const first = Array.from({ length: files }, (_, file) => change(deep(file), contentOf(file)));
  const later = Array.from({ length: commits }, (_, number) => commit(change("version", `${number}`)));
  const input = commit(first.join("") + change(".gitignore", ignoreRules)) + later.join("");
  const setUp = "git init -qb main && git config user.name B && git config user.email b@example.com";
  execFileSync("sh", ["-c", `${setUp} && git fast-import --quiet && git reset -q --hard`], { cwd: folder, input });
}

/** The sandbox reads a folder again for every command until it has stood for two seconds. */
const settle = () => sleep(2100);

const everyday = (last: string): Call[] => [
  shell("first command", ":"),
  ...thrice((round) => shell("command", `touch new${round}`)),
  { what: "list files", name: "search", input: {}, gives: /more files in/ },
  { what: "find a file", name: "search", input: { glob: "f1.ts" }, gives: /^\S+\/f1\.ts$/ },
  { what: "search lines", name: "search", input: { pattern: `name${last} =` }, gives: /^\S+\.ts:1:export/ },
];

export const features: Feature[] = [
  {
    unit: "files, ten to a folder, in git with 100 ignore rules and a commit for every five files",
    usual: 5000,
    measure: (files) =>
      timeToolCalls({}, async ({ home, figures, run }) => {
        repository(home.workspace, files, files / 5);
        await settle();
        await run({ calls: everyday(`${files - 1}`) });
        const commit = (round: number) => `echo ${round} >> version && git commit -qam ${round}`;
        const id = await run({
          start: "worktree: make",
          fields: { worktree: true },
          calls: [
            shell("worktree: first command", ":"),
            // A scan remembers a folder only once it is two seconds old.
            shell("wait", "sleep 2.1"),
            ...thrice((round) => shell("worktree: command", `: ${round}`)),
            ...thrice((round) => shell("worktree: commit", commit(round))),
          ],
        });
        delete figures.wait;
        figures["worktree: show (CLI)"] = await timed(async () => {
          if (!(await home.command("show", id)).includes("+3")) throw new Error("The diff lacks the commits.");
        });
      }),
  },
  {
    unit: "files in one folder, without git",
    usual: 5000,
    measure: (files) =>
      timeToolCalls({}, async ({ home, run }) => {
        mkdirSync(join(home.workspace, dirname(flat(0))));
        for (let file = 0; file < files; file++) writeFileSync(join(home.workspace, flat(file)), contentOf(file));
        await settle();
        await run({ calls: everyday(`${files - 1}`) });
      }),
  },
];
