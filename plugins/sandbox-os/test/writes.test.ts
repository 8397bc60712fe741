import { statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { exists, forEachUser, names, pause, read, tryEach, until } from "./support/machine.js";

const quiet = { code: 0, output: "" };

forEachUser((machine) => {
  test("writes reach the workspace and nothing else", async () => {
    const [workspace, other] = [machine.folder(), machine.folder({ "kept.txt": "kept" })];
    machine.write(machine.home, { ".claude/debug/": "" });
    machine.outside(workspace, `ln -s "../${other.split("/").at(-1).replace("$", "\\$")}" link`);
    const attempts = tryEach("echo x > link/kept.txt", "touch ../x", "touch ~/.claude/debug/x");
    expect(await machine.run(workspace, `echo made > made.txt\n${attempts}`)).toEqual(quiet);
    expect([read(workspace, "made.txt"), read(workspace, "link/kept.txt")]).toEqual(["made\n", "kept"]);
    expect(await machine.run(workspace, tryEach("touch link/x"), { writable: ["link"] })).toEqual(quiet);
  });

  test("the kernel's settings are not writable", async () => {
    const attempts = tryEach("test -w /proc/sys/kernel/core_pattern", "test -w /proc/sysrq-trigger", "test -w /sys");
    expect(await machine.run(machine.folder(), attempts)).toEqual(quiet);
  });

  test("with nothing writable there is still a temporary folder, which is removed", async () => {
    const workspace = machine.folder();
    const command = `${tryEach("touch x")}\ncd "$TMPDIR" && mkdir -p a/b && chmod 0 a && printf %s "$PWD"`;
    const { code, output } = await machine.run(workspace, command, { writable: [] });
    expect([code, output]).toEqual([0, "/tmp"]);
    expect([names(workspace), machine.scratchFolders()]).toEqual([[], []]);
  });

  test("declared files and folders can be made, replaced and removed, and their neighbours cannot", async () => {
    const workspace = machine.folder({ "src/a.ts": "a", "src/b.ts": "b", "src/old.ts": "", "lib/": "", same: "" });
    const untouched = statSync(join(workspace, "same"));
    const writable = ["src/a.ts", "src/old.ts", "lib", "Makefile", "out.d", "deep/er/new.txt", "unused", "same"];
    expect(await machine.run(workspace, "rm src/old.ts", { writable })).toEqual(quiet);
    const command = `set -e; test ! -e Makefile; sed -i s/a/A/ src/a.ts; cp src/b.ts lib/
      echo all: > Makefile; mkdir out.d; touch out.d/x out.d/.envrc; mkdir -p deep/er; touch deep/er/new.txt deep/no
      ${tryEach("echo x > src/b.ts", "rm src/b.ts", "mv src moved")}\ntouch src/stray; exit 7`;
    const { code, output } = await machine.run(workspace, command, { writable, readOnly: ["out.d/.envrc"] });
    expect([code, output.replaceAll(`${workspace}/`, "")]).toEqual([
      7,
      "[Not saved, because this step may not write there: src/stray, out.d/.envrc, deep/no]\n",
    ]);
    const files = machine.outside(workspace, "find . -type f | LC_ALL=C sort | xargs");
    expect(files).toBe("./Makefile ./deep/er/new.txt ./lib/b.ts ./out.d/x ./same ./src/a.ts ./src/b.ts\n");
    expect([read(workspace, "src/a.ts"), read(workspace, "src/b.ts")]).toEqual(["A", "b"]);
    expect([exists(workspace, "unused"), statSync(join(workspace, "same")).ino]).toEqual([false, untouched.ino]);
  });

  test("among very many neighbours, a declared file is saved and no change to another is", async () => {
    const workspace = machine.folder({ "sub/kept": "kept", secret: "private" });
    machine.outside(workspace, "seq 1100 | split -l 1 -a 4 -d - f && touch -d 2020-02-02 f0003");
    const command = `cat secret f1099 > new; date -r f0003 +%Y >> new; echo x > f0001; rm f0002
      ${tryEach("echo x > sub/kept", "mv secret moved", "ln secret linked")}`;
    const { output } = await machine.run(workspace, command, { writable: ["new"], hidden: ["secret"] });
    expect(output.replaceAll(`${workspace}/`, "")).toBe(
      "[Not saved, because this step may not write there: f0001, f0002]\n",
    );
    expect(["new", "f0001", "f0002"].map((name) => read(workspace, name))).toEqual(["1100\n2020\n", "2\n", "3\n"]);
  });

  test("a declared file stays when it is moved to where nothing is saved", async () => {
    const workspace = machine.folder({ a: "a", b: "b" });
    machine.outside(workspace, "seq 60 | split -l 1 -d - f");
    const { output } = await machine.run(workspace, "mv a f01 && mv b new", { writable: ["a", "b"] });
    expect(["a", "b", "f01"].map((name) => read(workspace, name))).toEqual(["a", "b", "2\n"]);
    expect(output.replaceAll(`${workspace}/`, "")).toMatch(/Not saved.*: f01, new\]\n\[Not removed.*: a, b\]/);
  });

  test("a link in the way of a declared path carries nothing in or out", async () => {
    const workspace = machine.folder();
    machine.write(machine.home, { ".ssh/id": "private" });
    const { output } = await machine.run(workspace, "ln -s ~/.ssh new", { writable: ["new/id"] });
    expect([output, names(workspace)]).toEqual([expect.stringContaining("Not saved"), []]);
  });

  test("a step that declares its paths may also write ignored ones", async () => {
    const workspace = machine.folder({
      ".gitignore": "dist/\n*.log\n.env\n",
      "src/": "",
      "pkg/dist/": "",
      "pkg/a": "",
      ".env": "",
    });
    const limits = { writable: ["src"], mayWriteIgnored: true };
    const command = `set -e; mkdir made; touch made/x; mv made .pytest_cache; touch run.log pkg/dist/x src/x
      ${tryEach("echo x > .env", "echo x > pkg/a")}\ncd pkg; touch b.log`;
    expect(await machine.run(workspace, command, limits)).toEqual(quiet);
    expect(
      [".pytest_cache/x", "run.log", "pkg/dist/x", "pkg/b.log"].filter((name) => !exists(workspace, name)),
    ).toEqual([]);
    expect(await machine.run(workspace, "echo x >> run.log; touch stray", limits)).toMatchObject({
      code: 1,
      output: expect.stringContaining("Not saved"),
    });
    expect([read(workspace, "run.log"), exists(workspace, "stray")]).toEqual(["x\n", false]);
    expect((await machine.run(workspace, "touch .gitignore", limits)).why).toContain('may change only ["src"]');
  });

  test("such a step can remove a build's output and make it again", async () => {
    const files = { "dist/old.js": "", "coverage/a/index.html": "", "out/kept": "1", "data/db": "", "src/": "" };
    const workspace = machine.folder({ ".gitignore": "dist/\ncoverage\nout\ndata\n", ...files });
    const run = (command) => machine.run(workspace, command, { writable: ["src"], mayWriteIgnored: true });
    expect(await run("rm -r dist coverage && mkdir dist && cp out/kept dist/new.js")).toEqual(quiet);
    expect([names(workspace, "dist"), exists(workspace, "coverage")]).toEqual([["new.js"], false]);
    expect(await run("echo 2 > dist/new.js")).toEqual(quiet);
    expect([read(workspace, "dist/new.js"), read(workspace, "out/kept")]).toEqual(["2\n", "1"]);
    expect((await run("touch stray")).code).toBe(1);
    expect((await run("rm -r data")).why).toContain("keeps data from being removed");
  });

  test("a build at the root can make and remake the output of each package", async () => {
    const packages = {
      "pkgs/a/package.json": "{}",
      "pkgs/a/dist/old.js": "",
      "pkgs/b/pom.xml": "",
      "pkgs/b/src/x": "",
    };
    const build = `rm -r pkgs/a/dist; mkdir pkgs/a/dist pkgs/b/target; touch pkgs/a/dist/new.js pkgs/b/target/x
      echo new > pkgs/b/src/x; ${tryEach("echo x > pkgs/a/package.json")}`;
    const workspace = machine.folder({ ".gitignore": "dist\ntarget\n", build, ...packages });
    const limits = { writable: ["pkgs/b/src/x"], mayWriteIgnored: true };
    expect(await machine.run(workspace, "sh build", limits)).toEqual(quiet);
    expect([names(workspace, "pkgs/a/dist"), names(workspace, "pkgs/b/target")]).toEqual([["new.js"], ["x"]]);
    expect(read(workspace, "pkgs/b/src/x")).toBe("new\n");
  });

  test("only what it changed in an output folder is saved, so what others wrote there meanwhile stays", async () => {
    const files = { "lib/main.py": "old", "lib/stale": "", "lib/x": "", "dist/a/old.js": "", "src/": "" };
    const workspace = machine.folder({ ".gitignore": "lib\ndist\n", ...files });
    const build = "rm -r lib/stale lib/x dist; mkdir -m 700 lib/x lib/cache; touch lib/x/y lib/cache/mine";
    const limits = { writable: ["src"], mayWriteIgnored: true };
    const running = machine.run(workspace, `${build}; ${pause("src/it")}`, limits);
    await until(() => exists(workspace, "src/it.started"));
    machine.write(workspace, { "lib/main.py": "edited", "lib/cache/theirs": "", "dist/new.js": "", "src/it.go": "" });
    expect(await running).toEqual(quiet);
    expect(machine.outside(workspace, "find lib dist -type f | LC_ALL=C sort; cat lib/main.py; stat -c %a lib/x")).toBe(
      "dist/new.js\nlib/cache/mine\nlib/cache/theirs\nlib/main.py\nlib/x/y\nedited700\n",
    );
    expect(names(workspace, "dist")).toEqual(["new.js"]);
  });

  test("a command starts while another keeps replacing the files of an output folder", async () => {
    const workspace = machine.folder({ ".gitignore": "dist\n", "dist/": "", "src/": "" });
    const rebuilding = machine.run(
      workspace,
      "touch on; while [ -e on ]; do touch $(seq -f dist/%g 99); rm dist/*; done",
    );
    await until(() => exists(workspace, "on"));
    const results = [];
    while (results.length < 4)
      results.push(await machine.run(workspace, "true", { writable: ["src"], mayWriteIgnored: true }));
    machine.outside(workspace, "rm on");
    await rebuilding;
    expect(results).toEqual(Array(4).fill(quiet));
  });

  test("an output folder that cannot be copied whole is written in place", async () => {
    const files = { "dist/locked/a": "", "out/private": "", "src/": "" };
    const workspace = machine.folder({ ".gitignore": "dist\nout\nbuild\n", ...files });
    const run = (command) => machine.run(workspace, command, { writable: ["src"], mayWriteIgnored: true });
    machine.outside(workspace, "chmod 555 dist/locked; chmod 0 out/private");
    expect(await run("touch dist/new out/new; chmod 755 dist/locked; rm dist/locked/a")).toEqual(quiet);
    machine.outside(workspace, "mkdir build $(seq 1001)");
    expect(await run("touch build/new")).toEqual(quiet);
    expect(machine.outside(workspace, "find build dist out -type f | sort")).toBe(
      "build/new\ndist/new\nout/new\nout/private\n",
    );
  });

  test("staged paths are saved in a workspace that lies in a hidden folder, as a worktree does", async () => {
    const home = machine.folder({ "tree/.gitignore": "dist\nout\n", "tree/dist/old": "", "tree/a": "" });
    const limits = { writable: ["a", "b"], hidden: [home], mayWriteIgnored: true };
    const command = "echo 1 | tee a b dist/old > /dev/null; mkdir out; echo 1 > out/new";
    expect(await machine.run(`${home}/tree`, command, limits)).toEqual(quiet);
    expect(machine.outside(`${home}/tree`, "cat a b dist/old out/new")).toBe("1\n1\n1\n1\n");
  });

  test("command text, output and exit codes pass through", async () => {
    const text = `it's "a" $HOME \`id\` \\n ! * é\n\t%s`;
    const command = `cat <<'END'\n${text}\nEND\necho "$#" >&2; exit 42 # comment`;
    for (const limits of [{}, { writable: ["file"], network: ["127.0.0.1:50000"] }]) {
      expect(await machine.run(machine.folder(), command, limits)).toEqual({ code: 42, output: `${text}\n0\n` });
    }
  });

  test("npm test runs node --test, with a server on loopback", async () => {
    const workspace = machine.folder({
      "package.json": JSON.stringify({ scripts: { test: "node --test --test-reporter=tap" } }),
      "a.test.mjs": `import { createServer, connect } from "node:net"; import { once } from "node:events";
        import test from "node:test";
        test("echo", async () => {
          const server = createServer((socket) => socket.end("hi")).listen(0, "127.0.0.1");
          await once(server, "listening");
          console.log("heard " + (await connect(server.address().port, "127.0.0.1").toArray()));
          server.close();
        });`,
    });
    expect(await machine.run(workspace, "npm test")).toEqual({ code: 0, output: expect.stringContaining("heard hi") });
  });
});
