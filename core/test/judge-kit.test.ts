import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { judgeKit } from "../dist/testing/index.js";
import { failureOf, outcomesOf, pluginOf } from "./kit-support.js";

const pass = { verdict: "completed", reason: "Fine." };
const fail = { verdict: "incomplete", reason: "No." };
const question = { system: "", prompt: "" };

function kit(judge, { callsModel = true, timeoutMs, ...hooks } = {}) {
  const plugin = pluginOf("judges", (host) => ({
    id: "subject",
    callsModel,
    timeoutMs,
    judge: (brief, evidence, context) => judge({ ...context, host, brief, evidence }),
  }));
  return judgeKit({ id: "subject", plugin, ...hooks });
}

function read(host, text) {
  try {
    return JSON.parse(text);
  } catch {
    throw host.error("judge_malformed", "Not JSON.");
  }
}

async function asking({ ask, host }) {
  const { text, finish } = await ask("reviewer", question, 1000);
  if (finish === "length") throw host.error("judge_cut_off", "Cut off.");
  return read(host, text);
}

async function calling({ host, signal }) {
  const response = await host.http.send({ url: "http://127.0.0.1:9/judge", body: "{}", timeoutMs: 60_000, signal });
  if (response.status !== 200) throw host.http.statusError(response, response.text);
  return read(host, response.text);
}

const reading = async ({ evidence }) => (evidence.calls[0].outcome === "succeeded" ? pass : fail);
const checking = async ({ brief, run }) => ((await run(brief.checks[0], 60_000)).succeeded ? pass : fail);
const service = { done: { respond: () => pass }, notDone: { respond: () => fail } };
const noModel = { callsModel: false };

const catching = (judge, code, answer) => (given) =>
  judge(given).catch((error) => (!code || error.code === code ? answer : Promise.reject(error)));

describe.concurrent("a sound judge passes each case that applies to it, and the others are skipped", () => {
  const [noCall, noCheck] = ["It called no model and no service.", "It ran no check."];
  const showingCheckToModel = (given) => checking(given).then(() => asking(given));
  test.for([
    ["asks a model", asking, {}, 10, [noCheck]],
    ["calls a service", calling, service, 10, [noCheck]],
    ["runs the checks", checking, noModel, 6, [noCall]],
    ["leaves a check's result to a model", showingCheckToModel, {}, 13, []],
    ["only reads the record", reading, noModel, 3, [noCall, noCheck]],
  ])("it %s", async ([, judge, hooks, count, reasons]) => {
    const { passed, failed, skipped } = await outcomesOf(kit(judge, hooks));
    expect(failed).toEqual({});
    expect(passed).toHaveLength(count);
    const noReader = "It is no reviewer that reads the change itself.";
    expect(new Set(Object.values(skipped))).toEqual(new Set([noReader, ...reasons]));
  });
});

test("a step's own check may run, as its sample gives it", async () => {
  const step = { number: 1, of: 1, task: "", evidence: "", outcomes: [], check: "make lint" };
  const judge = async ({ run }) => ((await run("make lint", 60_000)).succeeded ? pass : fail);
  const { failed } = await outcomesOf(kit(judge, { ...noModel, done: { brief: { step } } }), "passes a step");
  expect(failed).toEqual({});
});

describe.concurrent("the kit fails a judge that", () => {
  const runningOwn = async (given) => given.run("git diff", 1000).then(() => reading(given));
  const hidingRefusal = (given) => runningOwn(given).catch(() => reading(given));
  const onlyForFailure = async (given) => ((await reading(given)) === pass ? pass : hidingRefusal(given));
  const byExitCode = async ({ brief, run }) =>
    (await run(brief.checks[0], 1000)).ending === "exit code 1" ? fail : pass;
  const ignoringCheck = (given) => checking(given).then(() => reading(given));
  const uncoded = (given) => asking(given).catch(() => Promise.reject(new Error("Oh.")));
  const impatient = (given) => Promise.race([asking(given), given.host.clock.sleep(30_000).then(() => pass)]);
  const trusting = async ({ ask, host }) => read(host, (await ask("reviewer", question, 1000)).text);
  const insisting = (given) =>
    asking(given).catch((error) => (error.code === "judge_malformed" ? insisting(given) : Promise.reject(error)));
  async function slowVoting(given) {
    for (let vote = 0; vote < 5; vote++) await asking(given).then(() => sleep(400));
    return asking(given);
  }
  const down = { verdict: "inconclusive", reason: "Down." };

  test.for([
    ["runs a command that it may not", "runs no command", "refused to run this for it: git diff", runningOwn, noModel],
    ["is blocked by that refusal", "passes a step", "not one of the task's checks", runningOwn, noModel],
    ["hides that refusal", "runs no command", "git diff", hidingRefusal, noModel],
    ["runs one only for a step that is not done", "runs no command", "git diff", onlyForFailure, noModel],
    ["passes when its model times out", "a timeout", "It answered completed", catching(asking, "call_timeout", pass)],
    [
      "passes when its service times out",
      "a timeout",
      "It answered completed",
      catching(calling, "call_timeout", pass),
      service,
    ],
    ["passes when its check times out", "check that times out", "did not succeed", byExitCode, noModel],
    ["passes when its check fails", "check that fails", "did not succeed", ignoringCheck, noModel],
    ["passes when its own timer runs out", "waits for its call", "while its call had no answer", impatient],
    ["makes a verdict of a wrong key", "a 401", "It answered inconclusive", catching(asking, "http_status", down)],
    ["makes a verdict of an outage", "a 503", "It answered inconclusive", catching(asking, "http_status", down)],
    ["loses the code of a failure", "a broken connection", "It failed as judge_failed", uncoded],
    ["passes on nonsense", "nonsense", "It answered completed", catching(asking, "judge_malformed", pass)],
    ["asks until the budget is gone", "nonsense", "It failed as budget_exhausted", insisting],
    [
      "asks for longer than its one deadline",
      "passes a step",
      "It failed as judge_timeout",
      slowVoting,
      { timeoutMs: 100 },
    ],
    ["trusts a reply that was cut off", "cut off", "It answered completed", trusting],
    ["does not pass the signal on", "waits for its call", "It went on after", ({ host }) => calling({ host }), service],
    ["answers after it is cancelled", "waits for its call", "It answered completed after", catching(asking, "", pass)],
    [
      "answers after its check is stopped",
      "waits for its check",
      "It answered incomplete after",
      catching(checking, "", fail),
      noModel,
    ],
    ["passes everything", "does not pass a step", "It answered completed", async () => pass, noModel],
    ["gives no reason", "does not pass a step", "no reason", async () => ({ ...fail, reason: " " }), noModel],
    ["hides that it asks a model", "passes a step", "callsModel must be true", asking, noModel],
    ["calls a model where the kit cannot see", "passes a step", "used neither", reading],
  ])("%s", async ([, name, message, judge, hooks]) => {
    expect(await failureOf(kit(judge, hooks), name)).toContain(message);
  });
});
