import { existsSync } from "node:fs";
import { join } from "node:path";
import { eventually, makeHome } from "@docket-agent/test-kit/home";
import { call, done, held, lastMessage, silence } from "@docket-agent/test-kit/script";
import { openTerminal } from "@docket-agent/test-kit/terminal";
import { expect, test } from "vitest";

const docket = '"$NODE" "$DOCKET"';
const hint = "To steer it, type and press Enter.";
const onlyTask = async (home) =>
  (await home.docket("show", (await home.docket("list", "--json")).json[0].id, "--json")).json;

test("a typed line steers the task, and none of it answers an approval", async (context) => {
  const first = held(call("shell", { command: "echo ran > ran", outsideSandbox: true }));
  const last = held(done("All done."));
  const home = await makeHome({ worker: ({ turn }) => (turn === 0 ? first.later : last.later) });
  const script = `${docket} run Paint; echo "run: $?"; cat`;
  const { press, paste, screen, shows } = openTerminal(context, home, "/bin/sh", "-c", script);
  await shows(hint);
  await eventually(() => expect(home.requestsTo("mid")).toHaveLength(1));

  // It is longer than a row, and progress is printed above it without harm to either.
  const long = `Use blue${", not red".repeat(25)}.`;
  paste(long);
  await shows(/red\.\s*$/);
  first.release();
  await shows("first send your line");
  expect(screen()).toMatch(/Step 1 starts on the medium tier[\s\S]*Waiting for the operator\nTo answer.*\n> Use blue/);
  expect(screen().match(/Use blue/g)).toHaveLength(1);
  expect(screen()).not.toContain("Decide later");
  press("Enter");
  await shows(/The operator clarified: Use blue[\s\S]*Decide later/);

  press("j", "Down", "Enter");
  await shows(/The operator approved[\s\S]*\n>\s*$/);
  await eventually(() => expect(home.requestsTo("mid")).toHaveLength(2));
  expect(lastMessage(home.requestsTo("mid")[1])).toContain(long);
  press("too late");
  await shows("> too late");
  last.release();
  await shows("run: 0");
  expect(screen().match(/counts as the task's/g)).toHaveLength(1);
  expect(screen()).toMatch(/What you typed was not sent\.\n {2}too late\nTo send it: docket continue \w{12} TEXT/);
  expect((await onlyTask(home)).clarifications).toEqual([long]);
  expect(existsSync(join(home.workspace, "ran"))).toBe(true);
});

test("Ctrl-Z, Ctrl-C, a background job and piped input work as they do for any command", async (context) => {
  const home = await makeHome({ worker: ({ messages }) => (messages[1].content.includes("Wait") ? silence : done()) });
  // With a history, bash would write it while the test's folder is being removed.
  const { press, screen, shows } = openTerminal(context, home, "env", "HISTFILE=", "bash", "--norc", "-i");
  press(`${docket} run One & wait $!; echo "background: $?"`, "Enter");
  await shows("background: 0");
  press(`echo Piped words | ${docket} run Two; echo "piped: $?"`, "Enter");
  await shows("piped: 0");
  expect(screen()).not.toMatch(/To steer it|clarified/);

  press(`${docket} run Wait`, "Enter");
  await shows(hint);
  press("C-z");
  await shows("Stopped");
  press("fg", "Enter");
  await shows(/Stopped[\s\S]*\n>\s*$/);
  press("Never mind", "C-c", "Hurry.", "Enter");
  await shows("The operator clarified: Hurry.");
  press("C-c");
  await shows("Nothing is lost");
  press('echo "stopped: $?"', "Enter");
  await shows("stopped: 130");
  expect((await onlyTask(home)).clarifications).toEqual(["Hurry."]);
});
