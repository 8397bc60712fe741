// Each input past its limit, through the real command, with its heap and its time capped.
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync, rmSync, symlinkSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { bin, eventually, makeHome, write } from "./support/home.js";
import { call, done } from "./support/script.js";

const MiB = 1024 * 1024;
const env = { NODE_OPTIONS: "--max-old-space-size=512" };
const capped = (parts = {}, config = {}) => makeHome(parts, { config, env });
const times = (count, each) => Array.from({ length: count }, (_, index) => each(index));

/** A command that is killed for its time, or dies for its memory, has no exit code. */
async function within(home, seconds, ...args) {
  const { child, ended } = home.start(...args);
  const timer = setTimeout(() => child.kill("SIGKILL"), seconds * 1000);
  return ended.finally(() => clearTimeout(timer));
}

function expectRefusal({ code, stderr }, message) {
  expect(stderr.slice(0, 2000)).toMatch(message);
  expect(stderr.length).toBeLessThan(20_000);
  expect(code).toBe(2);
}

const text = (make) => (file) => write(file, make());
const chain = (first, next) =>
  [`a0: &a0 ${first}`, ...times(40, (n) => `a${n + 1}: &a${n + 1} ${next(`*a${n}`)}`)].join("\n");

/** Each fits in the size limit of a config. */
const anyFile = [
  ["a named pipe", (file) => execFileSync("mkfifo", [file]), /named pipe or a device/],
  ["/dev/zero", (file) => symlinkSync("/dev/zero", file), /named pipe or a device/],
  ["10 GiB", (file) => truncateSync(write(file, ""), 10_240 * MiB), /past the limit of \d+ bytes/],
  ["an alias bomb", text(() => chain("[x]", (last) => `[${last}, ${last}]`)), /Aliases expand this past the limit/],
  ["a merge bomb", text(() => chain("{ x: 1 }", (last) => `{ <<: [${last}, ${last}] }`)), /Aliases expand/],
  ["an alias of itself", text(() => "task: &a [*a]"), /:1: \*a names no anchor/],
  ["many aliases", text(() => `a: &a x\nb: [${"*a,".repeat(50_000)}]`), /limit of 1000 aliases/],
  ["deep brackets", text(() => "[".repeat(1_000_000)), /nested past the limit/],
  ["deep lists", text(() => "- ".repeat(500_000)), /nested past the limit/],
  ["many values", text(() => `[${"1,".repeat(500_000)}]`), /limit of 500000 YAML tokens/],
  ["many faults", text(() => `[${",".repeat(1_000_000)}]`), /limit of 500000 YAML tokens/],
  ["faults within the limit", text(() => `[${",".repeat(490_000)}]`), /:1: Unexpected ,/],
  ["many keys", text(() => times(60_000, (n) => `k${n}: 1`).join("\n")), /k0: unknown key/],
];

test.each([
  ...anyFile,
  ["a long text", text(() => `task: ${"x".repeat(1_000_001)}`), /limit of 1000000 characters/],
  ["5 MiB", text(() => `task: ${"x".repeat(5 * MiB)}`), /limit of 4194304 bytes/],
  ["many checks", text(() => `task: x\nchecks: [${"a,".repeat(101)}]`), /limit of 100 items/],
  ["many steps", text(() => `task: x\nsteps: [${"{ task: a },".repeat(101)}]`), /steps: .*100/],
  ["many tasks", text(() => '{"task":"x"}\n'.repeat(9_000_000)), /:100001: .*limit of 100000 lines/],
  ["many blank lines", text(() => `{}${"\n".repeat(120 * MiB)}{}`), /:1: task: is required/],
  ["many CRLF lines", text(() => '{"task":"x"}\r\n'.repeat(9_000_000)), /limit of 100000 lines/],
  ["a long line", text(() => `{"task":"x"}\n{"task":[${"[],".repeat(40_000_000)}`), /:2: .*limit of 4194304/],
  ["a deep line", text(() => `{"task":"x"}\n{"task":${"[".repeat(MiB)}${"]".repeat(MiB)}}`), /:2: task: must be text/],
  [
    "a line of wrong items",
    text(() => `{"task":"x"}\n{"task":"x","checks":[${"1,".repeat(2_000_000)}1]}`),
    /:2: checks/,
  ],
])("a task file with %s is refused, and nothing is saved", async (_, make, message) => {
  const home = await capped();
  make(join(home.workspace, "task"));
  expectRefusal(await within(home, 15, "submit", "--file", "task"), message);
  expect((await home.docket("list", "--json")).json).toEqual([]);
});

test.each(anyFile)("a config with %s is refused", async (_, make, message) => {
  const home = await capped();
  rmSync(join(home.home, "docket.yaml"));
  make(join(home.home, "docket.yaml"));
  expectRefusal(await within(home, 10, "list"), message);
});

test("a pipe is read, up to the limit", async () => {
  const home = await capped();
  const piped = (source) => {
    const argv = ["-c", `${source} | "$0" "$1" --home "$2" submit --file /dev/stdin`, process.execPath, bin, home.home];
    const { status, stderr } = spawnSync("sh", argv, {
      cwd: home.workspace,
      env: { ...process.env, ...env },
      timeout: 10_000,
    });
    return { code: status, stderr: String(stderr) };
  };
  expect(piped("echo 'task: Do it.'").code).toBe(0);
  expectRefusal(piped("yes"), /past the limit of 134217728 bytes/);
});

test("a skill past a limit is reported, and holds up no task", async () => {
  const home = await capped();
  const file = (name) => join(home.home, "skills", name, "SKILL.md");
  const skill = (name, header) => write(file(name), `---\ndescription: A skill.\n${header}\n---\nText.`);
  truncateSync(skill("large", ""), 10_240 * MiB);
  skill("header", `license: ${"x".repeat(70_000)}`);
  skill("deep", `metadata: ${"[".repeat(60_000)}`);
  skill(
    "bomb",
    chain("[x]", (last) => `[${last}, ${last}]`),
  );
  rmSync(skill("pipe", ""));
  execFileSync("mkfifo", [file("pipe")]);
  rmSync(skill("zero", ""));
  symlinkSync("/dev/zero", file("zero"));
  const { code, stdout } = await within(home, 10, "skills", "check");
  expect(stdout).toMatch(/large.*limit of 900000 bytes/);
  expect(stdout).toMatch(/header.*64,?000/);
  for (const name of ["deep", "pipe", "zero"]) expect(stdout).toContain(`skills/${name}`);
  expect(code).toBeGreaterThan(0);
  expect((await within(home, 10, "run", "Do it.")).code).toBe(0);
});

const endless = (piece) => (response) => {
  const more = () => void (response.destroyed || response.write(piece, more));
  response.writeHead(200, { "content-type": "text/event-stream" });
  more();
};
const writes = (count) => ({ calls: times(count, () => ({ name: "write_file", input: { path: "a", content: "" } })) });

test.each([
  ["no end", endless(`data: {"choices":[{"delta":{"content":"${"x".repeat(60_000)}"}}]}\n\n`), /limit|past|over/],
  ["no line end", endless("x".repeat(60_000)), /limit|past|over/],
  ["1,001 tool calls", writes(1001), /tool calls.*limit of 1000|limit of 1000 tool calls/],
  ["100,000 tool calls", writes(100_000), /tool calls.*limit of 1000|limit of 1000 tool calls/],
])("a reply with %s blocks its task, and runs nothing", async (_, reply, message) => {
  const home = await capped({ worker: [reply] });
  const { code, json } = await within(home, 15, "run", "Do it.", "--json");
  expect(code).toBe(3);
  expect(json.reason.message).toMatch(message);
  expect(json.steps[0].toolCalls).toBe(0);
});

test("a call whose arguments nest deeply goes back to the worker", async () => {
  const home = await capped({
    worker: [call("read_file", `{"path":${"[".repeat(50_000)}${"]".repeat(50_000)}}`), done()],
  });
  expect((await within(home, 10, "run", "Do it.")).code).toBe(0);
  expect(home.requestsTo("mid")[1].messages.at(-1).content).toMatch(/path/);
});

const printing = (command) => ["--allow", command];

test("a command's gigabyte of output is cut in the middle", async () => {
  const command = "echo first; yes | head -c 1000000000; echo last";
  const home = await capped({ worker: [call("shell", { command }), done()] });
  const { code, json } = await within(home, 30, "run", "Do it.", ...printing(command), "--json");
  expect(code).toBe(0);
  const { output } = (await home.docket("logs", json.id, "--json")).json.find(({ type }) => type === "tool_returned");
  expect(output.length).toBeLessThan(1_001_000);
  expect(output).toMatch(/first.*characters cut.*last/s);
});

async function serve(home) {
  const host = home.start("serve");
  const url = await eventually(() => /http:\/\/127\.0\.0\.1:\d+/.exec(host.output.stderr + host.output.stdout)[0]);
  const authorization = `Bearer ${readFileSync(join(home.home, "secrets/gateway-token"), "utf8").trim()}`;
  const ask = (path, init = {}) =>
    fetch(url + path, { ...init, headers: { authorization }, signal: AbortSignal.timeout(30_000) });
  return { ...host, ask };
}
const anyPort = { plugins: { "gateway-http": { port: 0 } } };

test("a request's body is refused, and the host goes on", async () => {
  const home = await capped({}, anyPort);
  const { ask } = await serve(home);
  const post = (path, body) => ask(path, { method: "POST", body });
  const deep = `${"[".repeat(MiB)}${"]".repeat(MiB)}`;
  expect((await post("/v1/tasks", `{"task":${deep}}`)).status).toBe(400);
  expect((await post("/v1/tasks", `{"task":"x","checks":[${"1,".repeat(2_000_000)}1]}`)).status).toBe(400);
  expect((await post("/v1/tasks", JSON.stringify({ task: "x".repeat(1_000_001) }))).status).toBe(400);
  expect((await post("/v1/tasks", "x".repeat(5 * MiB))).status).toBe(413);
  expect((await within(home, 10, "run", "Do it.")).code).toBe(0);
});

test("logs reads a record that is larger than the host's heap, and than any string", { timeout: 240_000 }, async () => {
  // JSON takes six characters for each of these bytes.
  const command = (n) => `head -c 990000 /dev/zero | tr '\\0' '\\1'; echo ${n}`;
  const commands = times(100, command);
  let turn = 0;
  const worker = ({ body }) =>
    !body.tools ? "A summary." : turn < 100 ? call("shell", { command: commands[turn++] }) : done();
  const home = await capped({ worker }, anyPort);
  const { json: task } = await within(home, 120, "run", "Do it.", ...commands.flatMap(printing), "--json");
  expect(task.steps[0].toolCalls).toBe(100);

  const host = await serve(home);
  const { code, stdout } = await within(home, 40, "logs", task.id);
  expect(code).toBe(0);
  expect(stdout.match(/ shell head/g)).toHaveLength(100);

  const whole = spawn(process.execPath, [bin, "--home", home.home, "logs", task.id, "--json"], {
    env,
    timeout: 60_000,
  });
  onTestFinished(() => void whole.kill("SIGKILL"));
  let bytes = 0;
  whole.stdout.on("data", (chunk) => (bytes += chunk.length));
  expect((await once(whole, "close"))[0]).toBe(0);
  expect(bytes).toBeGreaterThan(540 * MiB);

  const page = await (await host.ask(`/v1/tasks/${task.id}/events`)).json();
  expect(page).toMatchObject({ more: true, revision: page.events.length });
  let [tail, streamed] = ["", 0];
  for await (const chunk of (await host.ask(`/v1/tasks/${task.id}/stream`)).body) {
    streamed += chunk.length;
    tail = tail.slice(-100) + Buffer.from(chunk);
    if (tail.includes(`id: ${task.revision}\n`)) break;
  }
  expect(streamed).toBeGreaterThan(540 * MiB);
  expect((await within(home, 40, "show", task.id)).code).toBe(0);
  expect(host.child.exitCode ?? host.child.signalCode).toBeNull();
});
