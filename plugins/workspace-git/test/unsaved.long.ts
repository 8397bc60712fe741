import { temporaryFolder } from "@docket-agent/test-kit/home";
import { hasSandbox, need } from "@docket-agent/test-kit/need";
import { ofType } from "@docket-agent/test-kit/plans";
import { beforeEach, describe, expect, test } from "vitest";
import { shell, write } from "./support/repository.js";
import { sh } from "./support/trees.js";
import { homeWith, ran, repository } from "./support/undo.js";
import { project, workspacesIn } from "./support/workspaces.js";

beforeEach((context) => need(context, hasSandbox, "a sandbox"));

describe("what is not saved", () => {
  const limits = (settings) => ({ config: { plugins: { "workspace-git": settings } } });

  test("a dependency that changes is still noticed, and one that is committed is saved", async () => {
    const script = `${repository}; mkdir -p node_modules/@a/b node_modules/c test/node_modules; echo 1 > node_modules/@a/b/x.js
      echo kept > test/node_modules/k.js; git add test; sleep 0.05`;
    const { task, diff } = await ran(script, [
      shell("echo 2 > node_modules/@a/b/x.js; mkdir node_modules/.cache; rm test/node_modules/k.js"),
      shell("date > node_modules/.pnpm-workspace-state-v1.json"),
    ]);
    expect(task.filesChanged).toEqual(["test/node_modules/k.js", "node_modules/@a/b/"]);
    expect((await diff()).notes).toEqual([expect.stringContaining("node_modules/@a/b/")]);
  });

  test("dependencies that the task moved go back, and a virtual environment's other files are saved", async () => {
    const script = `mkdir -p web/node_modules/a tool/lib/python3.11/site-packages/b; echo 1 > web/node_modules/a/x.js
      cd tool; echo 2 > lib/python3.11/site-packages/b/x.py; echo mine > main.py; touch pyvenv.cfg`;
    const home = await ran(script, [
      shell("mv web frontend; mv tool scraper; : > scraper/main.py; mkdir node_modules"),
    ]);
    const after = home.tree();
    expect((await home.undo()).notes.slice(-2)).toEqual([
      "Moved back to its place: tool/lib/python3.11/site-packages, web/node_modules",
      "Made by the task, so removed: node_modules",
    ]);
    expect(home.tree()).toEqual(home.before);
    await home.undo({ redo: true });
    home.sh("mkdir node_modules");
    expect(home.tree()).toEqual(after);
  });

  test("dependencies that the task removed are named, and a copy of them is left", async () => {
    const { task, undo, read } = await ran("mkdir -p a/node_modules; echo 1 > a/node_modules/x", [
      shell("cp -r a b; rm -r a"),
    ]);
    expect(task.filesChanged).toContain("a/node_modules/");
    expect((await undo()).notes).toContain("Not saved, so left in place: b/node_modules");
    expect(read("b/node_modules/x")).toBe("1\n");
  });

  test.each([
    ["a cache that it made and removed", "", "mkdir __pycache__", "rmdir __pycache__"],
    ["a cache that it removed", "mkdir __pycache__", "true", "rmdir __pycache__"],
    ["packages that it made and removed", "", "mkdir -p a/node_modules", "rm -r a"],
    ["the same folder made again", "", "true", "mkdir new; rm -r node_modules; mv new node_modules"],
  ])("packages that the task installed are removed, despite %s", async (_what, before, first, second) => {
    const home = await homeWith(before, []);
    const host = await home.open();
    const steps = [`mkdir node_modules; ${first}`, second].map((command) => ({ command, check: "true" }));
    const { id } = await host.run({ steps });
    await host.operator.undo({ id });
    expect(home.sh("ls")).not.toContain("node_modules");
  });

  test("a large file that the task made is its own to change", async () => {
    const home = await homeWith("", [], limits({ maxFileBytes: 1000 }));
    const steps = ["seq 1 1000 > big", "rm big"].map((command) => ({ command, check: "true" }));
    expect((await (await home.open()).run({ steps })).status).toBe("completed");
  });

  test("a file that is too large is read-only to commands, and a tool needs an approval for it", async () => {
    const home = await ran(
      "seq 1 1000 > big",
      [shell("rm big || : > big"), write("big")],
      limits({ maxFileBytes: 1000 }),
    );
    expect(home.tree()).toEqual(home.before);
    expect(ofType(await home.host.events(home.task), "tool_returned")[0].output).toMatch(
      /big is read-only.*maxFileBytes/,
    );
    expect(home.task.approvals).toMatchObject([
      { tool: "write_file", why: expect.stringContaining("could not be undone") },
    ]);
    await home.host.operator.approve(home.task.approvals[0]);
    await home.host.resume(home.task);
    expect((await home.undo()).notes).toEqual(["Not saved, so not brought back: big"]);
  });

  test("unless the operator's setting skips it", async () => {
    const { read, task } = await ran(
      "seq 1 1000 > big",
      [shell("echo 1 > big")],
      limits({ maxFileBytes: 1000, skip: ["./big"] }),
    );
    expect([task.status, read("big")]).toEqual(["completed", "1\n"]);
  });

  test("with no snapshot, one approval lets the task write", async () => {
    const home = await ran("mkdir data; seq 1 1000 > data/big", [write("a"), write("b")], limits({ maxBytes: 1000 }));
    expect(home.tree()).toEqual(home.before);
    expect(home.task.reason.message).toMatch(/^No snapshot could be taken.*data has 1 MB of it. Raise maxBytes/);
    await home.host.operator.approve(home.task.approvals[0]);
    expect(await home.host.resume(home.task)).toMatchObject({ status: "completed", filesChanged: ["a", "b"] });
    await expect(home.undo()).rejects.toThrow("wrote with no snapshot");
  });

  test("a snapshot that there is no room for gives git's reason and frees what it took, and works once there is room", async () => {
    const { home, place, snapshot } = project("for n in $(seq 40); do head -c 300000 /dev/urandom > $n; done");
    const withLittleRoom = ["sh", "-c", `trap '' XFSZ; ulimit -f 200; exec "$@"`, "sh"];
    await expect(workspacesIn(home, {}, withLittleRoom).snapshot(place)).rejects.toThrow(/^fatal: .*write.*$/);
    expect(sh(home, "find . -type f -size +20k")).toBe("");
    expect(await snapshot()).toMatch(/^\w{40}/);
  });

  test.for([
    ["required", 3, "git is not installed"],
    ["optional", 0, "wrote with no snapshot"],
  ])("with no git and snapshots %s", async ([snapshots, code, said]) => {
    const home = await homeWith("", [write("a")], {
      env: { PATH: temporaryFolder() },
      config: { gates: { snapshots } },
    });
    expect(await home.docket("run", "Go.")).toMatchObject({ code, stdout: expect.stringContaining(said) });
  });
});
