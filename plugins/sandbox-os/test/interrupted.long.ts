import { eventually, makeHome } from "@docket-agent/test-kit/home";
import { serveRoutes } from "@docket-agent/test-kit/local-server";
import { hasNetworkPrograms, hasSandbox, need } from "@docket-agent/test-kit/need";
import { call, done, lastMessage } from "@docket-agent/test-kit/script";
import { beforeEach, expect, test } from "vitest";

beforeEach((context) =>
  need(context, hasSandbox && hasNetworkPrograms && process.platform === "linux", "bubblewrap, socat and curl"),
);

const hang = "echo once >> started; sleep 60";

/** Kills the host in the last command, and resumes the task. */
async function interrupted(commandsFor, { flags = [], last = {} } = {}) {
  const { host } = new URL((await serveRoutes({ "/": {} })).origin);
  const commands = commandsFor(`curl -fsS http://${host}/`);
  const calls = commands.map((command, at) => call("shell", { command, ...(at === commands.length - 1 && last) }));
  const home = await makeHome({ worker: ({ turn }) => calls[turn] ?? done() });
  const running = home.start("run", "Work.", "--network", host, ...flags);
  await eventually(() => expect(home.read("started")).toBe("once\n"));
  running.child.kill("SIGKILL");
  await running.ended;
  const [{ id }] = (await home.docket("list", "--json")).json;
  const { json } = await home.docket("resume", id, "--json");
  expect(home.read("started")).toBe("once\n");
  return { code: json.reason?.code ?? json.status, told: lastMessage(home.requestsTo("mid").at(-1)) };
}

test("a command that had not used its grant leaves no doubt, though an earlier one had", async () => {
  expect(await interrupted((get) => [get, hang])).toEqual({
    code: "completed",
    told: expect.stringContaining("its outcome is unknown"),
  });
});

test.each([
  ["had reached a host", (get) => ["true", `${get}; ${hang}`], {}],
  ["ran outside", () => ["true", hang], { flags: ["--allow-outside", hang], last: { outsideSandbox: true } }],
])("one that %s is in doubt", async (_, commandsFor, options) => {
  expect((await interrupted(commandsFor, options)).code).toBe("effect_in_doubt");
});
