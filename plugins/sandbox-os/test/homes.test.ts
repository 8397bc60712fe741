import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { exists, forEachUser, pause, tryEach, until, usualReadOnly } from "./support/machine.js";

const needles = (names) => Object.fromEntries(names.split(/\s+/).map((name) => [name, "needle"]));
const findNeedles = "cd; grep -Rl needle . 2>/dev/null | LC_ALL=C sort";
const lines = ({ output }) => output.trim().split("\n");

forEachUser((machine) => {
  const freshHome = (files, script = "true") => {
    machine.outside(machine.home, "find . -mindepth 1 -maxdepth 1 ! -name .gitconfig -exec rm -rf {} +");
    machine.write(machine.home, files);
    machine.outside(machine.home, script);
  };

  test("of the home, a command reads toolchains, caches, its repository and its grants, and no more", async () => {
    freshHome(
      needles(`other/.env Documents/taxes .config/app/login .local/share/app/db .cargo/credentials.toml granted/file
        disk/cargo/registry/crate disk/cargo/credentials disk/private .m2/repository/jar .m2/settings.xml .cache/pip/wheel
        project/README project/app/main.js jdk/lib/modules`),
      "rm -r .cargo; ln -s disk/cargo .cargo; git init -q project",
    );
    const limits = { readable: [join(machine.home, "granted")], env: { JAVA_HOME: join(machine.home, "jdk") } };
    const workspace = join(machine.home, "project/app");
    expect(lines(await machine.run(workspace, findNeedles, limits))).toEqual([
      "./.cache/pip/wheel",
      "./.cargo/registry/crate",
      "./.m2/repository/jar",
      "./disk/cargo/registry/crate",
      "./granted/file",
      "./jdk/lib/modules",
      "./project/README",
      "./project/app/main.js",
    ]);
    const writes = ["touch ~/new", "touch ~/granted/new", "touch ../new", "touch new"];
    expect(lines(await machine.run(workspace, tryEach(...writes, "git config user.name"), limits))).toEqual([
      "touch new",
      "git config user.name",
    ]);
  });

  test.each([true, false])(
    "logins and personal files among the caches stay hidden, with overlays: %s",
    async (overlays) => {
      freshHome(
        needles(`.ivy2/.credentials .ivy2/cache/jar .gradle/daemon/8.5/out.log .local/share/uv/credentials/all.toml
        .local/share/gem/credentials .cache/mozilla/page moved/huggingface/token moved/pip/wheel rust/credentials.toml`),
      );
      const env = { XDG_CACHE_HOME: join(machine.home, "moved"), CARGO_HOME: join(machine.home, "rust") };
      const host = machine.newHost(env);
      const command = `mkdir -p ~/.gradle/daemon/own && { ${findNeedles}; }`;
      expect(lines(await host.run(machine.folder(), command, { env, config: { overlays } }))).toEqual([
        "./.ivy2/cache/jar",
        "./moved/pip/wheel",
      ]);
      await host.end();
    },
  );

  test("on another disk, a command reads its project, its toolchain and its grants, and is told of the rest", async () => {
    const disk = machine.folder(needles("shop/main.js other/.env backup/id tool/bin/t tool/lib/a granted/file"));
    const withDisk = ["--dev-bind", "/", "/", "--bind", disk, "/mnt", "--", process.execPath];
    const host = machine.newHost({}, { execPath: "bwrap", execArgv: withDisk });
    const limits = { readable: ["/mnt/granted"], env: { PATH: `/mnt/tool/bin:${process.env.PATH}` } };
    expect(lines(await host.run("/mnt/shop", "grep -Rl needle /mnt | LC_ALL=C sort", limits))).toEqual([
      "/mnt/granted/file",
      "/mnt/shop/main.js",
      "/mnt/tool/bin/t",
      "/mnt/tool/lib/a",
    ]);
    machine.write(disk, needles("c/Users/someone/id"));
    const withDrive = { env: { PATH: `/mnt/c:${process.env.PATH}` } };
    expect((await host.run("/mnt/shop", "cat /mnt/c/Users/someone/id", withDrive)).code).toBe(1);
    expect((await host.run("/mnt/shop", "cat ../other/.env")).why).toContain("--read /mnt/other/.env");
    await host.end();
  });

  test("at the top of the disk, a command reads the system, its repository and its toolchain", async () => {
    const tops = machine.folder(
      needles("data/shop/main.js data/other/.env conda/bin/t conda/lib/a app/.env app/web/a"),
    );
    machine.outside(tops, "git init -q app");
    const system = readdirSync("/").flatMap((name) => ["--dev-bind-try", `/${name}`, `/${name}`]);
    const added = ["data", "conda", "app"].flatMap((name) => ["--bind", join(tops, name), `/${name}-top`]);
    const host = machine.newHost({}, { execPath: "bwrap", execArgv: [...system, ...added, "--", process.execPath] });
    const find = "grep -Rl needle /*-top | LC_ALL=C sort";
    const limits = { env: { PATH: `/conda-top/bin:${process.env.PATH}` } };
    expect(lines(await host.run("/data-top/shop", find, limits))).toEqual([
      "/conda-top/bin/t",
      "/conda-top/lib/a",
      "/data-top/shop/main.js",
    ]);
    const libraries = { env: { PYTHONPATH: "/conda-top/lib:/data-top/other" } };
    expect(lines(await host.run("/data-top/shop", find, libraries))).toEqual([
      "/conda-top/lib/a",
      "/data-top/shop/main.js",
    ]);
    expect(lines(await host.run("/app-top/web", find))).toEqual(["/app-top/.env", "/app-top/web/a"]);
    await host.end();
  });

  test("a program on PATH or in a check brings its installation, but no project and no general folder", async () => {
    const program = "#!/bin/sh\n";
    freshHome(
      {
        ...needles(`opt/one/lib/a opt/two/lib/b opt/three/data opt/unnamed/data shop/.env shop/lib/c Documents/taxes Documents/work/other/.env
          Downloads/statement`),
        ...Object.fromEntries(
          [
            "opt/one/bin/one",
            "opt/two/bin/two",
            "opt/three/run",
            "shop/bin/s",
            "Documents/bin/d",
            "Documents/work/bin/w",
            "Downloads/t",
          ].map((name) => [name, program]),
        ),
      },
      "mkdir bin; ln -s ../opt/two/bin/two bin/two; chmod +x opt/*/bin/* opt/three/run Downloads/t",
    );
    const folders = ["", "bin", "opt/one/bin", "shop/bin", "Documents/bin", "Documents/work/bin"].map((name) =>
      join(machine.home, name),
    );
    const workspace = machine.folder();
    machine.outside(workspace, "ln -s ~/opt/unnamed/data planted");
    const check = "CI=1 two --all && ~/opt/three/run; ~/Downloads/t";
    const limits = { checks: [check, "./planted"], env: { PATH: [...folders, process.env.PATH].join(":") } };
    expect(lines(await machine.run(workspace, `${check} && one && { ${findNeedles}; }`, limits))).toEqual([
      "./opt/one/lib/a",
      "./opt/three/data",
      "./opt/two/lib/b",
    ]);
  });

  test("git's settings bring the files that they include", async () => {
    freshHome(
      { "dotfiles/work": "[user]\nemail = work@example.invalid\n" },
      "git config --global include.path '~/dotfiles/work'",
    );
    expect(lines(await machine.run(machine.folder(), "git config user.email"))).toEqual(["work@example.invalid"]);
  });

  test("a home that is a repository stays closed, and a linked worktree's repository opens", async () => {
    freshHome(
      needles("notes plain/a main/a"),
      "git init -q; cd main; git init -q; git add a; git commit -qm first; git worktree add -q ../linked",
    );
    expect(lines(await machine.run(join(machine.home, "plain"), findNeedles))).toEqual(["./plain/a"]);
    expect(await machine.run(join(machine.home, "linked"), "git log --format=%s")).toEqual({
      code: 0,
      output: "first\n",
    });
  });

  test("a submodule's git folder opens, and so does one that is kept apart once it names its checkout", async () => {
    const commit = "git commit -q --allow-empty -m first";
    freshHome(
      {},
      `git init -q --separate-git-dir apart.git apart; (cd apart; ${commit}; git config core.worktree "$PWD")
      git init -q main; git -C main -c protocol.file.allow=always submodule -q add ../apart sub`,
    );
    for (const name of ["apart", "main/sub"])
      expect(await machine.run(join(machine.home, name), "git log --format=%s")).toEqual({
        code: 0,
        output: "first\n",
      });
  });

  test.each([
    ["another repository", "echo gitdir: ~/other/.git > .git"],
    ["a git folder that is kept apart", "echo gitdir: ~/apart.git > .git"],
    ["a bare repository", "echo gitdir: ~/bare.git > .git"],
    [
      "any folder",
      'mkdir own; touch own/HEAD; echo "$PWD/.git" > own/gitdir; echo ~/Documents > own/commondir; echo gitdir: own > .git',
    ],
  ])("a .git file that a running command has written does not open %s", async (_, plant) => {
    freshHome(
      needles("other/.git/a apart.git/a bare.git/a Documents/taxes"),
      "git init -q other; git init -q --separate-git-dir apart.git apart; git init -q --bare bare.git",
    );
    const workspace = machine.folder();
    const planting = machine.run(workspace, `${plant}; ${pause("planted")}`, { readOnly: usualReadOnly });
    await until(() => exists(workspace, "planted.started"));
    const { output } = await machine.run(workspace, findNeedles);
    machine.write(workspace, { "planted.go": "" });
    await planting;
    expect(output).toBe("");
  });
});
