import { readdirSync, readFileSync, symlinkSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { eventually, isRunning } from "@docket-agent/test-kit/drive";
import { write } from "@docket-agent/test-kit/files";
import { failure, memoryHost } from "@docket-agent/test-kit/memory-host";
import { ofType } from "@docket-agent/test-kit/plans";
import { call, done, lastMessage } from "@docket-agent/test-kit/script";
import { plainTools, toolAnswering } from "@docket-agent/test-kit/stand-ins";
import { describe, expect, test } from "vitest";
import * as z from "zod";

/** Plays the calls in one reply, and gives back their results. */
async function attempt(calls, { task = {}, prepare = (_) => {}, ...options } = {}) {
  const worker = [{ calls: calls.map(([name, input]) => ({ name, input })) }, done()];
  const host = await memoryHost({ worker }, options);
  prepare(host);
  const ended = await host.run(task);
  return { host, task: ended, results: ofType(await host.events(ended), "tool_returned") };
}
const outcomes = (results) => results.map(({ outcome }) => outcome);
const outputs = (results) => results.map(({ output }) => output);

describe("a path", () => {
  const prepare = ({ root, home, workspace }) => {
    for (const folder of ["outside", "workspace-2"]) write(join(root, folder, "private.txt"), "private words");
    write(join(home, "docket.yaml"), "private words");
    symlinkSync(join(root, "outside"), join(workspace, "folder-link"));
    symlinkSync("../outside/private.txt", join(workspace, "file-link"));
    symlinkSync("../outside/new.txt", join(workspace, "dangling"));
  };

  test("that cannot be followed gets a plain result, without the host's paths", async () => {
    const paths = ["lib.mjs/test.mjs", "src/a.js/b/c.js", "loop"];
    const { results } = await attempt(
      paths.map((path) => ["read", { path }]),
      {
        prepare({ workspace }) {
          for (const file of ["lib.mjs", "src/a.js"]) write(join(workspace, file), "");
          symlinkSync("loop", join(workspace, "loop"));
        },
      },
    );
    expect(outputs(results)).toEqual([
      "lib.mjs is a file, not a folder, so nothing can be inside it.",
      "src/a.js is a file, not a folder, so nothing can be inside it.",
      "That path cannot be used: too many symbolic links encountered.",
    ]);
  });

  test.each(["simple", "medium", "high"])("stays in the workspace on the %s tier, symlinks included", async (tier) => {
    const reads = [
      "../outside/private.txt",
      "../workspace-2/private.txt",
      "../home/docket.yaml",
      import.meta.filename,
      "file-link",
      "folder-link/private.txt",
    ];
    const writes = ["../outside/new.txt", "file-link", "dangling", "folder-link/deep/new.txt"];
    const calls = [...reads.map((path) => ["read", { path }]), ...writes.map((path) => ["write", { path }])];
    const { host, results } = await attempt([...calls, ["write", { path: "own" }]], { prepare, task: { tier } });
    expect(outcomes(results)).toEqual([...calls.map(() => "refused"), "succeeded"]);
    expect(JSON.stringify(host.requests)).not.toContain("private words");
    expect(readdirSync(join(host.root, "outside"))).toEqual(["private.txt"]);
    expect(readFileSync(join(host.root, "outside/private.txt"), "utf8")).toBe("private words");
  });

  test("may follow a symlink that stays inside", async () => {
    const prepare = (host) => symlinkSync(host.write("real.txt", "old"), join(host.workspace, "link"));
    const { host } = await attempt([["write", { path: "link", content: "new" }]], { prepare });
    expect(host.read("real.txt")).toBe("new");
  });
});

test("bad calls come back to the model as errors that it can act on", async () => {
  const strict = { ...plainTools[0], name: "look", input: z.object({ path: z.string() }) };
  const calls = [
    ["see", {}],
    ["look", "{not json"],
    ["look", {}],
    ["look", { path: "a\0" }],
  ];
  const { results, task } = await attempt(calls, { provides: { tools: [strict] } });
  expect(outputs(results)).toEqual([
    expect.stringMatching(/no such tool.*look/),
    expect.stringMatching(/Bad arguments.*JSON/),
    expect.stringMatching(/Bad arguments.*missing.*path/s),
    expect.stringMatching(/null bytes|NUL/),
  ]);
  expect(task.status).toBe("completed");
});

test("reads in one reply run together, and a write waits its turn", async () => {
  const here = [];
  const meet = toolAnswering(
    "meet",
    () =>
      new Promise((resolve) => {
        if (here.push(resolve) === 3) for (const [index, each] of here.entries()) each(`met ${index}`);
      }),
  );
  const read = ["read", { path: "a" }];
  const calls = [...Array(3).fill(["meet", {}]), read, ["write", { path: "a", content: "new" }], read];
  const { results } = await attempt(calls, { provides: { tools: [meet] }, prepare: (host) => host.write("a", "old") });
  expect(outputs(results)).toEqual(["met 0", "met 1", "met 2", "old", "Written.", "new"]);
});

test("a tool's answer that arrives while the host is paused is no timeout", async () => {
  const answer = () => {
    const reading = readFile(new URL(import.meta.url)).then(() => "Read.");
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 150);
    return reading;
  };
  const tools = [{ ...toolAnswering("ask", answer), timeoutMs: 10 }];
  expect(outputs((await attempt([["ask", {}]], { provides: { tools } })).results)).toEqual(["Read."]);
});

test("a command's output is bounded, a timeout ends it, and nothing is left running", async () => {
  const allow = ["seq 1 500000", "sleep 60 & echo $! > left", "sleep 60 & echo $! > slow; wait"];
  const calls = allow.map((command, index) => ["shell", { command, timeoutMs: index < 2 ? 30_000 : 500 }]);
  const { host, results } = await attempt(calls, { task: { allow } });
  const [long] = outputs(results);
  expect(long.length).toBeLessThanOrEqual(1_000_000);
  expect([long.slice(0, 4), long.slice(-21)]).toEqual(["1\n2\n", "\n500000\n[exit code 0]"]);
  expect(/\[… \d+ characters cut …\]/.test(long)).toBe(true);
  expect(results[2]).toMatchObject({ outcome: "failed", output: expect.stringContaining("timed out after 0.5 s") });
  await eventually(() => expect(["left", "slow"].filter((file) => isRunning(host.read(file).trim()))).toEqual([]));
});

test.runIf(process.platform === "linux")("a command goes before the host when memory runs out", async () => {
  const command = "cat /proc/self/oom_score_adj";
  const { results } = await attempt([["shell", { command, timeoutMs: 30_000 }]], { task: { allow: [command] } });
  expect(outputs(results)).toEqual(["1000\n[exit code 0]"]);
});

describe("secrets", () => {
  const env = {
    PATH: process.env.PATH,
    MODEL_KEY: "sk-model-0123456789-abc",
    DEPLOY_TOKEN: "deploy-0123456789",
    OTHER_TOKEN: "other-0123456789",
    LANG: "C",
  };
  const prepare = (host) => host.write(".env", `KEY=${env.MODEL_KEY}\n`);

  test("a command gets only those that it is granted, and no record or prompt holds any", async () => {
    const given = { allow: ["env | tee seen"], secrets: ["DEPLOY_TOKEN"], checks: ["echo $DEPLOY_TOKEN"] };
    const calls = [
      ["shell", { command: given.allow[0] }],
      ["read", { path: ".env" }],
    ];
    const { host, task } = await attempt(calls, { task: given, prepare, env });
    const seen = host.read("seen").match(/\w+(?==(.*0123456789|C$))/gm);
    expect(seen.sort()).toEqual(["DEPLOY_TOKEN", "LANG"]);
    expect(lastMessage(host.requestsTo("medium")[1])).toContain("KEY=[docket masked MODEL_KEY]");
    expect(JSON.stringify([host.requests, await host.events(task)])).not.toContain("0123456789");
  });

  test("one task's secret is kept from the others after a restart, and PATH is never taken for one", async () => {
    const env = { DB_URL: "pg://app:0123456789@db/x", DB_USER: "usr/local", PATH: `${process.env.PATH}:/usr/local/x` };
    const first = await memoryHost({}, { env });
    await first.submit({ secrets: ["DB_URL", "DB_USER"] });
    await (await first.restart()).run({ checks: ['echo "$DB_URL|$PATH" > seen'] });
    expect(first.read("seen")).toBe(`|${env.PATH}\n`);
  });

  test("a host that lacks a task's secret does not run it", async () => {
    const first = await memoryHost({}, { env });
    const task = await first.submit({ secrets: ["DEPLOY_TOKEN"] });
    const host = await first.restart({ env: {} });
    expect([(await host.resume(task)).reason.code, host.asked()]).toEqual(["secret_missing", []]);
  });

  test("a mask is never written over the secret that it hides", async () => {
    const content = "KEY=[docket masked MODEL_KEY]\nMORE=1\n";
    const { host, results } = await attempt([["write", { path: ".env", content }]], { prepare, env });
    expect([outcomes(results), host.read(".env")]).toEqual([["refused"], `KEY=${env.MODEL_KEY}\n`]);
  });

  test("a task that holds one is refused, and a server that quotes one does not get it saved", async () => {
    const host = await memoryHost({ worker: [failure("http_status", `HTTP 401: Bad key ${env.MODEL_KEY}`)] }, { env });
    await expect(host.submit({ task: `Use ${env.MODEL_KEY}.` })).rejects.toThrow("secret MODEL_KEY");
    expect((await host.run()).reason.message).toContain("HTTP 401: Bad key [docket masked MODEL_KEY]");
  });
});

test("events can leave out the output of calls that succeeded, or of all, whatever its size", async () => {
  const commands = ["seq 5000", "echo short", "seq 6000; false"];
  const host = await memoryHost({ worker: [...commands.map((command) => call("shell", { command })), done()] });
  const { id } = await host.run({ allow: commands });
  const kept = async (wanted) => {
    const { events } = await host.operator.events({ id, outputs: wanted });
    return outputs(ofType(events, "tool_returned")).map((output) => output !== "");
  };
  expect(await Promise.all([undefined, "failed", "none"].map(kept))).toEqual([
    [true, true, true],
    [false, false, true],
    [false, false, false],
  ]);
});
