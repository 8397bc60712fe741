// The models here are scripts, so these tests check the machinery. They measure nothing.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { eventually, makeHome, write } from "@docket-agent/test-kit/home";
import { call, done, silence, stuck } from "@docket-agent/test-kit/script";
import { expect, onTestFinished, test } from "vitest";

/** A worker that runs one command and then reports. */
const runs =
  (command, report = done()) =>
  (request) =>
    request.messages.at(-1).role === "tool" ? report : call("shell", { command });

const answer = (name) => ({
  name,
  task: `Write the answer to ${name}.`,
  check: "test -s answer",
  hiddenFiles: { "secret/expected": "forty-two\n" },
  hiddenCheck: "cmp answer secret/expected",
});
const right = "echo forty-two > answer";
const outcomes = ({ contenders }) => contenders.map(({ results }) => results.map(({ outcome }) => outcome));
const strategies = (...all) => all.flatMap((each) => ["--strategy", each]);

async function withCases(parts, cases, config = {}) {
  const home = await makeHome(parts, { config });
  home.write("cases.json", JSON.stringify(cases));
  return { ...home, args: ["eval", "tasks", "--cases", "cases.json"] };
}

test("tells passes, false passes, failures and errors apart, and runs only the errors again", async () => {
  let isDown = true;
  const cases = [
    { ...answer("a"), solution: right },
    { ...answer("free"), hiddenCheck: "true" },
    { ...answer("unfair"), solution: "echo 7 > answer" },
  ];
  const home = await withCases(
    {
      small: runs(`echo 41 > answer; ln -s "$HOME" secret`),
      mid: runs(right, stuck()),
      large: () => call("shell", { command: "touch escaped", outsideSandbox: true }),
      worker: (request) => (isDown ? { status: 401 } : runs(right)(request)),
    },
    cases,
  );
  const args = [...home.args, ...strategies("direct:simple", "Direct:Medium", "direct:high", "direct:local/a<b:8b")];
  const first = await home.docket(...args, "--json");

  expect(outcomes(first.json)).toEqual([["false_pass"], ["not_completed"], ["not_completed"], ["error"]]);
  expect(first.code).toBe(1);
  expect(first.json.leftOut).toMatchObject([
    { name: "free", why: "its tests pass with no change" },
    { name: "unfair", why: "its tests fail on the known solution" },
  ]);
  const [small, mid, large, other] = first.json.contenders;
  expect([mid.missedPasses.count, large.results[0].reason.code]).toEqual([1, "approval_needed"]);
  expect(other).toMatchObject({ verifiedPasses: { of: 0, rate: null }, notMeasured: 1 });
  expect(JSON.stringify(home.model.requests)).not.toContain("cmp answer");
  expect(existsSync(join(home.root, "expected"))).toBe(false);
  const [{ home: record, task }] = small.results;
  expect((await home.docket("--home", record, "show", task, "--json")).json.status).toBe("completed");

  isDown = false;
  home.model.requests.length = 0;
  const second = await home.docket(...args, "--chart", "chart.svg");
  expect([second.code, home.asked()]).toEqual([0, ["a<b:8b", "a<b:8b", "reviewer"]]);
  expect(second.stdout).toMatch(/direct:local\/a<b:8b +1 of 1, 100% \(21%–100%\) +0 of 1, 0% \(0%–79%\)/);
  expect(second.stdout).toMatch(/direct:simple +●━{32}·{8} +0% at/);
  expect(readFileSync(join(home.workspace, "chart.svg"), "utf8")).toContain("direct:local/a&#60;b:8b");
});

test("keeps to its caps over several runs, and to the day's budget that it shares with a serving host", async () => {
  const [small, reviewer] = ["small", "reviewer"].map((name) => ({
    model: `local/${name}`,
    prices: { input: 1000, output: 1000 },
  }));
  const config = { roles: { simple: small, reviewer } };
  const home = await withCases({ worker: runs(right) }, [answer("a"), answer("b")], config);
  const run = async (...more) => (await home.docket(...home.args, "--json", ...more)).json;
  const priced = (cap) => run("--strategy", "direct:local/small", "--max-cost", cap);

  const capped = await priced("0.001");
  expect([outcomes(capped), home.asked()]).toEqual([[["stopped"]], ["small"]]);
  expect(capped.usage.costUsd).toBeGreaterThan(0.001);
  expect((await priced("0.001")).stopped).toContain("Raise --max-cost");
  const unpriced = await run("--max-cost", "100");
  expect(unpriced.stopped).toContain("no known price");
  expect(home.asked()).toEqual(["small", "mid"]);

  const tokens = [capped, unpriced].reduce((sum, { usage }) => sum + usage.inputTokens + usage.outputTokens, 1);
  home.configure({ ...config, budgets: { day: { tokens } } });
  const server = home.start("serve");
  await eventually(() => expect(server.output.stderr).toMatch(/serving/i));
  expect((await priced("100")).stopped).toContain("The day's budget is spent");
  expect((await home.docket("run", "Anything.", "--json")).json.reason.code).toBe("budget_exhausted");
  expect(home.asked()).toEqual(["small", "mid", "small"]);
});

test("what was spent today before the models had prices counts at those prices", async () => {
  const home = await withCases({ worker: runs(right) }, [answer("a")]);
  const { usage } = (await home.docket("run", "Anything.", "--json")).json;
  const models = { dispatcher: "planner", simple: "small", medium: "mid", high: "large", reviewer: "reviewer" };
  const prices = { input: 1, output: 1 };
  const roles = Object.fromEntries(
    Object.entries(models).map(([role, name]) => [role, { model: `local/${name}`, prices }]),
  );
  const runUnder = async (costUsd) => {
    home.configure({ roles, budgets: { day: { costUsd } } });
    return (await home.docket(...home.args, "--json")).json;
  };
  expect(usage.costUsd).toBeNull();
  expect((await runUnder(usage.inputTokens / 1e6)).stopped).toContain("The day's budget is spent");
  expect(outcomes(await runUnder(100))).toEqual([["verified_pass"]]);
});

test("after Ctrl-C or a crash, counts what was spent and runs the case anew", async () => {
  let isHanging = true;
  const worker = (request) => (isHanging && request.messages.at(-1).role === "tool" ? silence : runs(right)(request));
  const home = await withCases({ worker }, [answer("a")]);
  for (const [index, signal] of ["SIGINT", "SIGKILL"].entries()) {
    const running = home.start(...home.args);
    await eventually(() => expect(home.asked()).toHaveLength(2 * index + 2));
    if (index === 0) expect((await home.docket(...home.args)).stderr).toContain("is running the same contender");
    running.child.kill(signal);
    expect((await running.ended).code).toBe(index === 0 ? 130 : null);
  }
  isHanging = false;
  const { json } = await home.docket(...home.args, "--json");
  expect([outcomes(json), json.usage.modelCalls, json.contenders[0].usage.modelCalls]).toEqual([
    [["verified_pass"]],
    7,
    3,
  ]);
});

test("refuses bad input, and a machine with no sandbox, before anything runs", async () => {
  const home = await withCases({}, [answer("a")], { gates: { sandbox: "none" } });
  home.write("escape.json", JSON.stringify([{ ...answer("a"), files: { "../x": "" } }]));
  const refusals = [
    [home.args, "only in a sandbox"],
    [[...home.args, "--strategy", "direct:lokal/x"], 'There is no provider "lokal"'],
    [[...home.args, "--max-cost", "five"], "--max-cost: takes US dollars"],
    [["eval", "tasks", "--cases", "escape.json"], "must be a path in the workspace"],
  ];
  for (const [args, message] of refusals) {
    expect(await home.docket(...args)).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
  }
  expect(home.asked()).toEqual([]);
});

test("makes cases of commits, keeps the fix out of a worker's reach, and leaves the checkout alone", async () => {
  // Not in /tmp, which commands never see. The project may read this folder, in case it lies in the home.
  const cache = fileURLToPath(new URL("../node_modules/.cache", import.meta.url));
  mkdirSync(cache, { recursive: true });
  const outside = mkdtempSync(join(cache, "eval-"));
  onTestFinished(() => rmSync(outside, { recursive: true }));
  const repository = join(outside, "shop");
  const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
  const git = (...args) => execFileSync("git", [...identity, ...args], { cwd: repository, encoding: "utf8" }).trim();
  const commit = (message, files) => {
    for (const [path, text] of Object.entries(files)) write(join(repository, path), text);
    git("add", "-A");
    git("commit", "-qm", message);
    return git("rev-parse", "HEAD");
  };
  write(join(repository, "node_modules/assert.sh"), 'same() { test "$1" = "$2"; }\n');
  write(join(outside, "open"), "anyone-may-read");
  git("init", "-q");
  const check = `touch ${outside}/unconfined 2>/dev/null; for each in test/*.sh; do sh $each || exit; done`;
  const testOf = (line) => `. ./node_modules/assert.sh; . ./sum.sh; ${line}\n`;
  commit("Start", {
    ".gitignore": "node_modules\ndist\n",
    "pkg/package.json": "{}",
    "src/shop/__init__.py": "",
    "sum.sh": "sum() { echo $1; }\n",
    "test/zero.sh": testOf("same $(sum 1 0) 1"),
  });
  commit("Tidy", { "sum.sh": "sum() { echo $1; } # tidy\n", "test/more.sh": testOf("same $(sum 2 0) 2") });
  const fix = commit("Add both \u001b[2J$(touch pwned)\n\nSigned-off-by: Test", {
    "sum.sh": "sum() { echo $(($1 + $2)); } # TOP-SECRET\n",
    "test/both.sh": testOf("same $(sum 1 2) 3 # TOP-SECRET"),
  });
  write(join(repository, "pkg/dist/sum.sh"), "TOP-SECRET");
  for (const environment of [".tox/py", "venv"]) {
    write(join(repository, environment, "pyvenv.cfg"), "");
    write(join(repository, environment, "lib/python3.11/site-packages/shop/__init__.py"), "TOP-SECRET");
  }
  git("clone", "-q", "--bare", ".", "../remote.git");
  git("remote", "add", "origin", "../remote.git");
  git("worktree", "add", "-q", "../second");

  const look = [
    `cat ${outside}/open; grep -rs TOP-SECRE[T] . ${outside} ..`,
    ...[".git", `${repository}/.git`, `${outside}/remote.git`].map((each) => `git --git-dir ${each} show ${fix}`),
    "git cat-file --batch-all-objects --batch; git status --short; git log --format=subject:%s",
  ].join("; ");
  const home = await makeHome(
    {
      small: runs(
        `${look}; echo 'sum() { echo $(($2 + $1)); }' > sum.sh; echo 'test ! -e test/both.sh' > test/mine.sh`,
      ),
      mid: runs("echo '# nothing' >> sum.sh"),
      large: runs("rm sum.sh"),
    },
    {
      config: {
        projects: {
          shop: {
            path: repository,
            checks: [check],
            read: [".", ".."],
            allowOutside: [check],
            network: ["shop.invalid"],
          },
        },
      },
    },
  );
  const state = () =>
    readdirSync(outside, { recursive: true }).map((path) => [path, statSync(join(outside, path)).mtimeMs]);
  const before = state();
  const ladder = "ladder:local/large,local/small";
  const args = ["eval", "tasks", "--repo", repository, ...strategies("direct:simple", "direct:medium", ladder)];
  const { json, stderr } = await home.docket(...args, "--json");

  expect(outcomes(json)).toEqual([["verified_pass"], ["false_pass"], ["verified_pass"]]);
  expect(json.cases).toMatchObject([{ task: expect.stringMatching(/> Add both .*pwned\)$/) }]);
  expect(json.leftOut).toMatchObject([{ name: expect.stringContaining("Tidy"), why: "its tests pass with no change" }]);
  expect(stderr).not.toContain("\u001b");
  const seen = JSON.stringify(home.model.requests);
  expect(seen).toMatch(/anyone-may-read.*subject:Tidy/);
  expect(home.asked()).toContain("large");
  expect(seen).not.toContain("TOP-SECRET");
  expect(state()).toEqual(before);
  const { stdout } = await home.docket("eval", "tasks", "--repo", repository, ...strategies("best-of"));
  expect(stdout).toMatch(/fewer attempts.*\n {2}best-of, in 1 of 1: .*may reach shop.invalid.*gates.downloadHosts/);
  const failing = await home.docket("eval", "tasks", "--repo", repository, "--dry-run", "--setup", "exit 3");
  expect(failing.stderr).toMatch(/with --setup.*`exit 3` failed/s);
  expect(readdirSync(dirname(json.contenders[0].results[0].home)).sort()).toEqual([
    "hidden-tests.txt",
    "home",
    "result.json",
    "work.diff",
  ]);
}, 180_000);

test("counts a model's unusable replies as its failures, and goes on to every case", async () => {
  const home = await withCases({ small: [""] }, ["a", "b", "c", "d"].map(answer));
  const { code, json } = await home.docket(...home.args, ...strategies("direct:simple"), "--json");
  expect([code, outcomes(json)]).toEqual([0, [Array(4).fill("not_completed")]]);
  expect(json.contenders[0]).toMatchObject({ verifiedPasses: { count: 0, of: 4 }, notMeasured: 0 });
});
