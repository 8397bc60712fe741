import { execSync } from "node:child_process";
import { makeHome } from "@docket-agent/test-kit/home";
import { hasSandbox, need } from "@docket-agent/test-kit/need";
import { call, done } from "@docket-agent/test-kit/script";
import { beforeEach, expect, test } from "vitest";

beforeEach((context) => need(context, hasSandbox, "a sandbox"));

const guarded = ["tools/hooks/pre-commit", "tools/hooks/new", "shared.cfg", "tools/linked.sh"];
const nested = ["lib/own-hooks/new", "lib/.envrc"];
const free = ["tools/build.sh", "node_modules/hook.sh"];

const project = `git init -q; git init -q lib; mkdir -p tools/hooks lib/own-hooks node_modules .git/hooks
  touch tools/hooks/pre-commit tools/linked.sh shared.cfg lib/own-hooks/old lib/.envrc node_modules/hook.sh
  ln -s ../../tools/linked.sh .git/hooks/pre-push; ln -s ../../node_modules/hook.sh .git/hooks/post-merge
  git add tools shared.cfg; git -c user.name=Test -c user.email=test@example.invalid commit -qm first
  git config include.path ../shared.cfg; git config -f shared.cfg core.hooksPath tools/hooks
  git -C lib config core.hooksPath own-hooks`;

async function run(calls, setUp, ...flags) {
  const home = await makeHome({ worker: ({ turn }) => calls[turn] ?? done() });
  execSync(setUp, { cwd: home.workspace, env: { PATH: process.env.PATH, HOME: home.root } });
  const { json } = await home.docket("run", "Work.", "--tier", "medium", "--json", ...flags);
  return { task: json, result: home.requestsTo("mid").at(-1).messages.at(-1).content };
}

const tryEach = (paths) =>
  call("shell", { command: `for f in ${paths.join(" ")}; do echo >>$f && echo $f; done 2>&-` });

test.each([
  ["the workspace", []],
  ["a fork", ["--strategy", "ladder"]],
])("in %s, no command changes what git runs or obeys, whatever its name", async (_, flags) => {
  const { result } = await run([tryEach([...guarded, ...nested, ...free])], project, ...flags);
  expect(result).toBe(`${free.join("\n")}\n[exit code 0]`);
});

test("a file tool needs an approval for it, in a worktree too", async () => {
  const writing = call("write_file", { path: "tools/hooks/post-commit", content: "" });
  const { task } = await run([writing], project, "--worktree");
  expect(task.approvals).toMatchObject([{ why: "tools/hooks/post-commit can later run outside the sandbox." }]);
});

test("hooks among the project's other files leave those writable", async () => {
  const { result } = await run(
    [tryEach(["a.txt", "pre-push"])],
    "git init -q; git config core.hooksPath .; touch pre-push",
  );
  expect(result).toBe("a.txt\n[exit code 1]");
});
