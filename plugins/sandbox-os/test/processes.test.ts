import { randomInt } from "node:crypto";
import { closeSync, openSync, readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { exists, forEachUser, names, read, until, usualReadOnly } from "./support/machine.js";

function running(word) {
  return readdirSync("/proc").filter((pid) => {
    try {
      return /^\d+$/.test(pid) && read("/proc", pid, "cmdline").includes(word);
    } catch {
      return false;
    }
  });
}

/** Leaves a process in a session of its own, which keeps trying to make a read-only file. */
function stray() {
  const word = `stray-${randomInt(1e12)}`;
  const loop = "touch started; while :; do true > .envrc; done";
  return {
    word,
    command: `setsid sh -c '${loop}' ${word} >/dev/null 2>&1 & until [ -e started ]; do sleep 0.01; done`,
  };
}

const limits = { readOnly: usualReadOnly, network: ["127.0.0.1:50000"] };

forEachUser((machine) => {
  test.each([
    ["ends", "", 30_000, 0],
    ["times out", "; sleep 60", 400, null],
  ])("nothing is left when a command %s", async (_how, rest, timeoutMs, code) => {
    const [workspace, { word, command }] = [machine.folder(), stray()];
    expect((await machine.run(workspace, command + rest, { readOnly: usualReadOnly, timeoutMs })).code).toBe(code);
    const litter = names(workspace).filter((name) => !/^started$|^\.envrc\.refused-/.test(name));
    expect([running(word), litter, machine.scratchFolders()]).toEqual([[], [], []]);
  });

  test("nothing is left when a command is ended as it starts", async () => {
    const [workspace, { word }] = [machine.folder(), stray()];
    for (const timeoutMs of [1, 3, 6, 10])
      await machine.run(workspace, `sleep 60; : ${word}`, { ...limits, timeoutMs });
    await until(() => running(word).length === 0);
    expect([names(workspace), machine.scratchFolders()]).toEqual([[], []]);
  });

  test("nothing is left when the host is killed", async () => {
    const [workspace, host, { word, command }] = [machine.folder(), machine.newHost(), stray()];
    void host.run(workspace, `${command}; sleep 60`, limits);
    await until(() => exists(workspace, "started"));
    expect(running(word)).not.toEqual([]);
    host.child.kill("SIGKILL");
    await until(() => machine.scratchFolders().length === 0);
    expect([running(word), exists(workspace, ".envrc")]).toEqual([[], false]);
  });

  test("a command sees its own processes by their ids, and holds no capability", async () => {
    const { output } = await machine.run(machine.folder(), "cat /proc/$$/comm; grep CapEff /proc/$$/status; exit");
    expect(output).toMatch(/^sh\nCapEff:\s0+\n$/);
  });

  test("a command gets no descriptor that the host was started with", async () => {
    const folder = openSync(machine.folder(), "r");
    const stdio = ["ignore", "inherit", "inherit", "ipc", ...Array(200).fill("ignore")];
    const host = machine.newHost({}, { stdio: Object.assign(stdio, { 7: folder, 40: folder, 200: folder }) });
    closeSync(folder);
    const { output } = await host.run(machine.folder(), "ls /proc/$$/fd; exit");
    expect(output).toBe("0\n1\n2\n");
    await host.end();
  });

  test("several sandboxes share a process, and then let it end", async () => {
    const run = () => machine.run(machine.folder(), "echo hi", { ...limits, config: {} });
    expect((await Promise.all([run(), run()])).map(({ output }) => output)).toEqual(["hi\n", "hi\n"]);
    expect(await machine.host.end()).toEqual([0, null]);
  });
});
