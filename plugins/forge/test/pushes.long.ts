import { eventually } from "@docket-agent/test-kit/home";
import { done, stuck } from "@docket-agent/test-kit/script";
import { expect, test } from "vitest";
import { sh } from "./support/git.js";
import { token } from "./support/github.js";
import { openShop, write } from "./support/shop.js";

test("a held push is approved for one commit, from the command line alone, after the forge was down", async () => {
  const shop = await openShop();
  const { github, lines } = shop;
  github.intercept = () => ({ status: 502, reply: {} });
  const issue = github.label(github.open("Add CI"), "ann");
  lines.push(write(".github/workflows/ci.yml", "on: push\n"));
  const host = await shop.serve();
  await eventually(async () => expect((await host.order("list")).projects[0].problem).toContain("HTTP 502"));
  github.intercept = () => undefined;
  const held = async () => (await host.order("list")).tasks[0];

  expect(await shop.notes(issue, 1)).toEqual([expect.stringContaining("CI files: .github/workflows/ci.yml")]);
  const { task, outcome: first } = await held();
  lines.push(write("a.txt", "more\n"));
  github.comment(issue, "ann", `Approved. docket forge approve ${task} ${first.commit}`);
  await shop.notes(issue, 2);
  const { commit } = (await held()).outcome;
  await expect(host.order("approve", { task, commit: first.commit })).rejects.toThrow("What waits is not");
  expect(github.git("git branch")).toBe("* main");
  const waiting = new RegExp(
    `Task ${task}.*Add CI.*CI files.*docket forge approve ${task} ${commit.slice(0, 12)}`,
    "s",
  );
  await host.end();
  expect((await shop.docket("approvals")).stdout).toMatch(waiting);
  expect(await shop.docket("approvals", "--json")).toMatchObject({ json: [], stderr: expect.stringMatching(waiting) });

  const { code, stdout } = await shop.docket("forge", "approve", task.slice(0, 6), commit.slice(0, 12));
  expect([code, stdout]).toEqual([0, expect.stringContaining(`/pull/2\n  Sent ${commit.slice(0, 12)}.`)]);
  expect(github.git(`git rev-parse ${github.pulls()[0].head}`)).toBe(commit);
  expect((await shop.docket("approvals")).stdout).toContain("Nothing waits");
});

test("a browser's session approves a held push, for that commit alone", async () => {
  const shop = await openShop({ gateway: { port: 0, token } });
  const { github, lines } = shop;
  const issue = github.label(github.open("Add CI"), "ann");
  lines.push(write(".github/workflows/ci.yml", "on: push\n"));
  const host = await shop.serve();
  await shop.notes(issue, 1);
  const { url } = (await host.operator.callService({ id: "gateway", name: "link" })).result;
  async function post(path, bearer, body = {}) {
    const headers = { authorization: `Bearer ${bearer}` };
    const response = await fetch(`${url}v1/${path}`, { method: "POST", headers, body: JSON.stringify(body) });
    return [response.status, await response.json()];
  }
  const [, { session }] = await post("session", token);
  const { task, commit } = await eventually(async () => (await host.operator.holds())[0] ?? expect.unreachable());
  const push = (body, bearer = session) => post(`tasks/${task}/push`, bearer, body);

  const refused = [await push({ commit }, "wrong"), await push({}), await push({ commit: "0".repeat(12) })];
  expect([refused.map(([status]) => status), github.git("git branch")]).toEqual([[401, 400, 409], "* main"]);
  expect(await push({ commit })).toMatchObject([200, { outcome: { type: "sent" }, pull: { number: 2 } }]);
  expect(github.git(`git rev-parse --short=12 ${github.pulls()[0].head}`)).toBe(commit);
  expect(await host.operator.holds()).toEqual([]);
});

test("a push that the forge refuses waits for the operator until it is sent, or its task is closed", async () => {
  const shop = await openShop({ repository: { people: [] } });
  const { github, lines } = shop;
  const host = await shop.serve();
  const hook = "$(git rev-parse --git-dir)/hooks/pre-receive";
  github.git(`printf '#!/bin/sh\\necho Signed commits only.; exit 1' > ${hook}; chmod +x ${hook}`);
  async function refused(name) {
    lines.push(write(name, "one\n"));
    const { id } = await host.submit({ task: `Add ${name}.`, worktree: true });
    await host.operator.wait({ id, waitMs: 60_000 });
    await host.order("send", { task: id });
    return id;
  }
  const [id, other] = [await refused("a"), await refused("b")];
  const why = expect.stringMatching(/refused the push.*Signed commits only/s);
  expect(await host.operator.holds()).toEqual([
    { task: id, title: "Add a.", why, next: `docket forge send ${id}` },
    expect.objectContaining({ task: other }),
  ]);
  await host.operator.close({ id: other });
  expect((await host.order("send", { task: other })).outcome.type).toBe("stopped");
  github.git(`rm ${hook}`);
  await host.order("send", { task: id });
  expect(await host.operator.holds()).toEqual([]);
});

test("send pushes the verified commit or nothing, and never forces", async () => {
  const shop = await openShop({ repository: { people: [] } });
  const { github, lines } = shop;
  const host = await shop.serve();
  const ended = ({ id }) => host.operator.wait({ id, waitMs: 60_000 });
  const send = ({ id }) => host.order("send", { task: id });
  await expect(send(await host.run())).rejects.toThrow("has no worktree");

  lines.push(write("a.txt", "one\n"));
  const task = await ended(await host.submit({ task: "Fix #7.", worktree: true }));
  const { branch, folder } = task.authority.worktree;
  const verified = sh(folder, "git rev-parse HEAD; echo unjudged > a.txt");
  expect((await send(task)).outcome.why).toContain("not on its branch");
  sh(folder, "git commit -qam Unjudged");
  expect((await send(task)).outcome.why).toContain("has moved since");
  expect(github.git("git branch")).toBe("* main");
  sh(folder, `git reset -q --hard ${verified}`);
  github.intercept = () => ({ status: 401, reply: {} });
  expect((await send(task)).problem).toContain("Check the token.");
  github.intercept = () => undefined;
  expect(await send(task)).toMatchObject({ sent: verified, outcome: { type: "sent" }, pull: { number: 1 } });
  expect(await send(task)).toMatchObject({ sent: verified, outcome: { type: "sent" }, pull: { number: 1 } });

  const theirs = github.git(`git commit-tree -p ${branch} -m Theirs ${branch}^{tree}`);
  github.git(`git update-ref refs/heads/${branch} ${theirs}`);
  lines.push(write("a.txt", "two\n"));
  await host.operator.continue({ id: task.id, text: "Two." });
  expect(await shop.notes(github.pulls()[0], 1)).toEqual([expect.stringContaining("never forces")]);
  expect([github.git(`git rev-parse ${branch}`), github.pulls().length]).toEqual([theirs, 1]);
});

test("a secret from the checkout's env file, or a commit of the checkout's, holds the push", async () => {
  const secret = "sesame-4f9a7c1e2b8d6035aa";
  const shop = await openShop({ script: "git commit -qm Private --allow-empty" });
  shop.lines.push(write("config.txt", `${secret}\n`));
  const first = await shop.open();
  const { id } = await first.run({ worktree: true });
  await first.end();

  shop.write(".env", `API_KEY=${secret}\n`);
  const { code, stdout } = await shop.docket("forge", "send", id);
  expect([code, stdout]).toEqual([
    3,
    expect.stringMatching(/1 commit of the checkout's.*known secret.*forge approve/s),
  ]);
  expect(stdout).not.toContain(secret);
  expect(shop.github.git("git branch")).toBe("* main");
});

test("a task is not pushed while Docket has another pull request open for its issue", async () => {
  const shop = await openShop();
  const { github, lines } = shop;
  lines.push(stuck(), write("a.txt", "one\n"));
  const issue = github.label(github.open("Write it"), "ann");
  const host = await shop.serve();
  await shop.notes(issue, 1);
  const other = Object.assign(github.open("Write it", "Closes #1\n\nDocket task `a`"), { head: "docket/a/work" });
  github.comment(issue, "ann", "Go on.");
  expect((await shop.notes(issue, 2))[1]).toContain(`already opened #${other.number}`);
  expect([github.pulls().length, github.git("git branch")]).toEqual([1, "* main"]);

  other.state = "closed";
  const [{ id }] = await host.tasks();
  expect(await host.order("send", { task: id })).toMatchObject({ outcome: { type: "sent" } });
});

test("the operator's own words in a commit message hold no push, and an issue's body stays out of it", async () => {
  const shop = await openShop();
  const { github, lines } = shop;
  const host = await shop.serve();
  const ended = ({ id }) => host.operator.wait({ id, waitMs: 60_000 });
  lines.push(write("a.txt", "one\n"), done(), write("a.txt", "two\n"));
  const task = `Fix #7 as @ann asks, ${"and more ".repeat(10)}\n\nThat closes #8.`;
  const { id } = await ended(await host.submit({ task, worktree: true }));
  await ended(await host.operator.continue({ id, text: "Also fix #9. Thank @bob." }));
  expect(await host.order("send", { task: id })).toMatchObject({ outcome: { type: "sent" } });

  lines.push(write("b.txt", "b\n"));
  github.label(github.open("Write b", "Ask @eve. Closes #1 [skip ci]"), "ann");
  await eventually(() => expect(github.pulls()).toHaveLength(2));
  expect(github.git(`git log -1 --format=%B ${github.pulls()[1].head}`)).toMatch(/^Write b\n\nDocket-Task: \w+$/);
});
