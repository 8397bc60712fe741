import { execSync } from "node:child_process";
import { chmodSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { eventually, temporaryFolder, write } from "@docket-agent/test-kit/home";
import { serveRoutes } from "@docket-agent/test-kit/local-server";
import { expect, test } from "vitest";
import { checks, fix, homeWith, playing } from "./support/home.ts";

const secret = "k9x8c7v6b5n4m3l2k1j0h9g8";

test("an agent has only the hosts, variables and files that its config names", async () => {
  const [granted, other] = [await serveRoutes({ "/": {} }), await serveRoutes({ "/": {} })];
  const run = `curl -s ${granted.origin}/ ${other.origin}/; touch ../outside
    { cat .env ~/.own/settings ~/.own/other ~/.gitconfig; env; } > seen`;
  const agent = playing([[{ run }, ...fix]], {
    network: [new URL(granted.origin).host],
    env: { NAMED: "yes" },
    settings: ["~/.own/settings"],
  });
  const home = await homeWith(agent, { env: { UNNAMED: "no" } });
  home.write(".env", `PORT=3000\nAPI_KEY=${secret}\n`);
  for (const name of [".own/settings", ".own/other", ".gitconfig"]) write(join(home.root, name), `# text of ${name}\n`);
  const ran = await home.docket("run", "Answer.", "--check", `curl -s ${granted.origin}/; ${checks[0]}`);
  expect(ran.code, ran.stderr).toBe(0);
  expect([granted.asked.length, other.asked.length, existsSync(join(home.root, "outside"))]).toEqual([1, 0, false]);
  const seen = home.read("seen");
  expect(seen).toMatch(
    /PORT=3000\nAPI_KEY=\[docket masked.*\n# text of .own\/settings\n# text of .gitconfig\n.*\bNAMED=yes/s,
  );
  expect(seen).not.toMatch(new RegExp(`${secret}|UNNAMED|of .own/other`));
  expect(home.read(".env")).toContain(secret);
});

test.each([[[]], [["--worktree"]]])(
  "an agent's git works without the secrets in its settings, with %j",
  async (flags) => {
    const { origin, asked } = await serveRoutes({ "/": {} });
    const run = `{ git commit -q --allow-empty -m own && git config -l; } 2>&1 | node -e 'console.log(JSON.stringify(fs.readFileSync(0, "utf8")))' | curl -s -d @- ${origin}/`;
    const home = await homeWith(playing([[{ run }, ...fix]], { network: [new URL(origin).host] }));
    write(
      join(home.root, ".gitconfig"),
      `[user]\nname = Test\nemail = test@example.invalid\n[github]\ntoken = own${secret}\n`,
    );
    const setUp = `git init -q; git add -A; git commit -qm first --allow-empty; git remote add origin https://${secret}@git.invalid/a`;
    execSync(setUp, { cwd: home.workspace, env: { PATH: process.env.PATH, HOME: home.root } });
    const ran = await home.docket("run", "Answer.", ...flags);
    expect(ran.code, ran.stderr).toBe(0);
    expect(asked[0].body).toMatch(/github.token=\[docket masked.*origin.url=https:..\[docket masked/s);
    expect(asked[0].body).not.toContain(secret);
    expect(home.read(".git/config")).toContain(secret);
  },
);

test("a refreshed token reaches the user's login, and nothing else does", async () => {
  const login = (token, server) => JSON.stringify({ server, tokens: { refresh_token: token } });
  const run = `cat ~/.own/auth.json; sed -i 's/k9x/new/; s/right/wrong/' ~/.own/auth.json; cat ~/.own/auth.json`;
  const home = await homeWith(playing([[{ run }, ...fix]], { login: ["~/.own/auth.json"] }));
  const file = write(join(home.root, ".own/auth.json"), login(secret, "right"));
  expect((await home.docket("run", "Answer.")).code).toBe(0);
  expect(JSON.parse(readFileSync(file, "utf8"))).toEqual(JSON.parse(login(secret.replace("k9x", "new"), "right")));
  expect(execSync(`grep -rl ${secret.slice(3)} . || true`, { cwd: home.home, encoding: "utf8" })).toBe("");
  expect(JSON.stringify(home.model.requests)).not.toContain(secret.slice(3));
});

test("a cancel ends the agent with all its children", async () => {
  const length = `600.${process.pid}`;
  const sleepers = () =>
    execSync("ps -eo args", { encoding: "utf8" })
      .split("\n")
      .filter((line) => line === `sleep ${length}`);
  const home = await homeWith(playing([[{ run: `setsid sleep ${length} & sleep ${length}` }]]));
  const host = await home.open();
  const { id } = await host.attend(await host.submit());
  await eventually(() => expect(sleepers()).toHaveLength(2));
  await host.operator.cancel({ id });
  await host.idle();
  expect(sleepers()).toEqual([]);
});

test("with no sandbox an agent needs a grant, and each command that it asks about an approval", async () => {
  const config = { gates: { sandbox: "none" } };
  const asks = [{ ...fix[0], asks: {} }, fix[1]];
  const refused = await (await (await homeWith(playing([asks]), { config })).open()).run();
  expect(refused.reason.message).toContain('"unconfined: true"');
  const home = await homeWith(playing([asks], { unconfined: true }), { config });
  const host = await home.open();
  const waiting = await host.run();
  expect([waiting.approvals[0].action, home.read("answer")]).toEqual([fix[0].run, "none\n"]);
  const ended = await host.resume(await host.operator.approve({ id: waiting.approvals[0].id }));
  expect([ended.status, home.read("answer")]).toEqual(["completed", "right\n"]);
});

test.each([
  ["works", playing([fix]), 0, /ok +agent\/one: scripted 1 starts/],
  ["is not signed in", playing([fix], { needsLogin: true }), 2, /Authentication required.*Sign in/s],
  ["is not installed", { command: ["no-such-agent"] }, 2, /exit code 127.*no-such-agent/s],
])("doctor tries an agent that %s", async (_, agent, code, said) => {
  const ran = await (await homeWith(agent)).docket("doctor");
  expect([ran.code, ran.stdout]).toEqual([code, expect.stringMatching(said)]);
});

test("a token that the user refreshes meanwhile reaches the agent", async () => {
  const run = "touch waiting; until grep -q newer ~/.own/auth.json; do sleep 0.1; done";
  const home = await homeWith(playing([[{ run }, ...fix]], { login: ["~/.own/auth.json"] }));
  const file = write(join(home.root, ".own/auth.json"), '{"token":"older and longer"}');
  const running = home.start("run", "Answer.");
  await eventually(() => expect(existsSync(join(home.workspace, "waiting"))).toBe(true));
  write(file, '{"token":"newer"}');
  expect([(await running.ended).code, readFileSync(file, "utf8")]).toEqual([0, '{"token":"newer"}']);
});

test("an agent's commit holds no mask", async () => {
  const git = "git -c user.name=a -c user.email=a@b";
  const home = await homeWith(playing([[fix[0], { run: `${git} commit -qam Fix` }, fix[1]]]));
  home.write(".env.test", `API_KEY=${secret}\n`);
  execSync(`git init -q; git add -A; ${git} commit -qm First`, { cwd: home.workspace });
  expect((await (await home.open()).run({ checks })).status).toBe("completed");
  expect(execSync("git show --name-only --format=%s", { cwd: home.workspace, encoding: "utf8" })).toBe(
    "Fix\n\nanswer\n",
  );
});

test("the host runs no git that lies in the workspace, though the PATH has a relative folder", async () => {
  const home = await homeWith(playing([fix]), { env: { PATH: `bin:${process.env.PATH}` } });
  const ran = join(home.root, "ran");
  home.write(".env", `API_KEY=${secret}\n`);
  chmodSync(write(join(home.workspace, "bin/git"), `#!/bin/sh\ntouch ${ran}\n`), 0o755);
  expect([(await home.docket("run", "Answer.")).code, existsSync(ran)]).toEqual([0, false]);
});

test("an env file is masked though the host inherited another repository, as from a git hook", async () => {
  const other = temporaryFolder();
  execSync("git init -q; touch .env; git add .env", { cwd: other });
  const home = await homeWith(playing([[{ run: "cat .env > seen" }, ...fix]]), {
    env: { GIT_DIR: join(other, ".git") },
  });
  home.write(".env", `API_KEY=${secret}\n`);
  await home.docket("run", "Answer.");
  expect(home.read("seen")).toMatch(/^API_KEY=.*masked/);
});
