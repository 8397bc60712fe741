import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, mkdtempSync, renameSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { exists, forEachUser, until } from "./support/machine.js";

async function listenAt(path) {
  const server = createServer((client) => client.on("error", () => {}).end("reached\n")).listen(path);
  onTestFinished(() => void server.close());
  await once(server, "listening");
  if (path.startsWith("/")) chmodSync(path, 0o777);
  return path;
}

const reach = (path) => `socat -u UNIX-CONNECT:${path} - 2>/dev/null || echo no`;
const ownSocket = (path) =>
  `socat UNIX-LISTEN:${path},fork 'SYSTEM:echo own' & until socat -u UNIX-CONNECT:${path} - 2>/dev/null; do sleep 0.01; done`;

forEachUser((machine) => {
  test.for([true, false])("no socket of the host can be reached, and its own can (overlays: %s)", async (overlays) => {
    const [workspace, granted] = ["work", "granted"].map((name) => mkdtempSync(join(machine.root, name)));
    const cache = mkdtempSync(join(machine.write(join(machine.home, ".cache"), { "/": "" }), "tool"));
    for (const folder of [workspace, granted, cache]) machine.write(folder, {});
    const paths = await Promise.all([workspace, granted, cache].map((folder) => listenAt(join(folder, "s"))));
    paths.push(await listenAt(`${workspace}.sock`), join(workspace, "moved"), join(workspace, "relative"));
    renameSync(await listenAt(join(workspace, "first")), join(workspace, "moved"));
    const other = spawn("socat", ["UNIX-LISTEN:relative,fork,mode=777", "SYSTEM:echo reached"], { cwd: workspace });
    onTestFinished(() => void other.kill());
    // Its file is there a moment before it listens.
    await until(() => machine.outside(workspace, reach("relative")) === "reached\n");

    const command = [...paths.map(reach), ownSocket("/tmp/own"), ownSocket("own")].join("\n");
    const { output } = await machine.run(workspace, command, { readable: [granted], config: { overlays } });
    expect(output).toBe(`${"no\n".repeat(paths.length)}own\nown\n`);
  });

  test("a socket that the host makes while a command runs is covered too", async () => {
    const workspace = machine.folder();
    const command = `touch started; until [ -c late ]; do sleep 0.01; done; ${reach("late")}`;
    const running = machine.run(workspace, command);
    await until(() => exists(workspace, "started"));
    await listenAt(join(workspace, "late"));
    expect((await running).output).toBe("no\n");
  });

  test("with unixSockets off a command can make none", async () => {
    const { output } = await machine.run(machine.folder(), "socat -u UNIX-LISTEN:s -", {
      config: { unixSockets: false },
    });
    expect(output).toContain("Operation not permitted");
  });
});
