import { describe, expect, test } from "vitest";
import { judgeKit } from "../dist/testing/index.js";

const pass = { verdict: "completed", reason: "Fine." };
const question = { system: "", prompt: "" };

/** The names of the cases that the judge fails. */
async function failuresOf(judge, { callsModel = true, ...hooks } = {}) {
  const setup = (host) =>
    host.hooks.judges.tap("subject", (register) =>
      register({
        id: "subject",
        callsModel,
        judge: (brief, evidence, context) => judge({ ...context, host, brief, evidence }),
      }),
    );
  const cases = judgeKit({ id: "subject", plugin: { name: "subject", setup }, ...hooks });
  const failed = await Promise.all(
    cases.map(({ name, run }) =>
      run().then(
        () => [],
        () => [name.replace("judge subject: ", "")],
      ),
    ),
  );
  return failed.flat();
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
const service = {
  done: { respond: () => pass },
  notDone: { respond: () => ({ verdict: "incomplete", reason: "No." }) },
};

const catching = (judge, code, answer) => (given) =>
  judge(given).catch((error) => (error.code === code ? answer : Promise.reject(error)));

const timeout = "a timeout is judge_timeout";
const cancelled = "waits for its call, and stops when it is cancelled";

describe.concurrent("the kit", () => {
  test("passes sound judges that ask a model, call a service, or only read the record", async () => {
    const reading = async ({ evidence }) =>
      evidence.calls[0].outcome === "succeeded" ? pass : { verdict: "incomplete", reason: "It failed." };
    expect(await failuresOf(asking)).toEqual([]);
    expect(await failuresOf(calling, service)).toEqual([]);
    expect(await failuresOf(reading, { callsModel: false })).toEqual([]);
  });

  const checking = async ({ run }) =>
    (await run("check", 1000)).ending === "exit code 1" ? { verdict: "incomplete", reason: "No." } : pass;
  const uncoded = (given) =>
    asking(given).catch((error) => Promise.reject(error.code === "http_network" ? new Error("Oh.") : error));
  const impatient = (given) => Promise.race([asking(given), given.host.clock.sleep(30_000).then(() => pass)]);

  test.for([
    ["passes when its model times out", [timeout], catching(asking, "call_timeout", pass)],
    ["passes when its service times out", [timeout], catching(calling, "call_timeout", pass), service],
    ["passes when its check times out", [timeout], checking, { callsModel: false }],
    ["passes when its own timer runs out", [cancelled], impatient],
    [
      "makes a verdict of an outage",
      ["a 401 is judge_http", "a 503 is judge_http"],
      catching(asking, "http_status", { verdict: "inconclusive", reason: "Down." }),
    ],
    ["loses the code of a failure", ["a broken connection is judge_http"], uncoded],
    ["passes on nonsense", ["a reply that is nonsense is judge_malformed"], catching(asking, "judge_malformed", pass)],
    [
      "trusts a reply that was cut off",
      ["a reply that is cut off is no verdict"],
      async ({ ask, host }) => read(host, (await ask("reviewer", question, 1000)).text),
    ],
    ["does not pass the signal on", [cancelled], ({ host }) => calling({ host }), service],
    ["answers after it is cancelled", [cancelled], catching(asking, "call_aborted", pass)],
    ["passes everything", ["does not pass a step that is not done"], async () => pass, { callsModel: false }],
    ["hides that it asks a model", ["passes a step that is done"], asking, { callsModel: false }],
  ])("fails a judge that %s", async ([, failing, judge, hooks]) => {
    expect(await failuresOf(judge, hooks)).toEqual(failing);
  });
});
