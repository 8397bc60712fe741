import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { exists, forEachUser, needLinux } from "./support/machine.js";

/** Every hog here is bounded, and waits for the sandbox to stop it. */
const wait = "sleep 25; echo survived";
const holding = (megabytes) => `perl -e '$x = "a"; $x x= ${megabytes}e6; sleep 25'`;
const write = (megabytes) => `head -c ${megabytes}000000 /dev/zero`;
const trickle = `for i in $(seq 250); do ${write(1)}; sleep 0.1; done`;
const stopped = (why, setting) => ({
  code: 137,
  output: expect.not.stringContaining("survived"),
  why: expect.stringMatching(new RegExp(`^The sandbox stopped .*${why}.*sandbox-os.limits.${setting} in`)),
});

forEachUser((machine) => {
  const run = (limits, command, more = {}) => machine.run(machine.folder(), command, { config: { limits }, ...more });

  test.each([
    ["one process", `${holding(100)}; echo survived`],
    ["several, each under the limit", `for i in 1 2 3 4; do setsid ${holding(25)} & done; ${wait}`],
    [
      "forks that each change their copy",
      `perl -e '$x = "a"; $x x= 25e6; fork; fork; $x =~ tr/a/b/; sleep 25'; echo survived`,
    ],
    ["a file in /dev/shm", `${write(80)} > /dev/shm/big; ${wait}`],
    ["a file in ~/.local", `${write(80)} > ~/.local/big; ${wait}`],
  ])("too much memory stops a command: %s", async (_what, command) => {
    expect(await run({ memory: "60MB" }, command)).toMatchObject(stopped("more than 60 MB of memory", "memory"));
  });

  test("memory that forks share counts once, and reserved address space not at all", async () => {
    const forks = `perl -e '$x = "a"; $x x= 60e6; fork; fork; fork; sleep 1'`;
    const reserves = `'${process.execPath}' -e 'const m = new WebAssembly.Memory({ initial: 30000 }); setTimeout(() => m, 800)'`;
    expect(await run({ memory: "200MB" }, `${forks} & ${reserves} && wait $!`)).toMatchObject({ code: 0, output: "" });
  });

  test.for([
    [
      "a child that has not yet started its program shares all of its parent's",
      `x = b"a" * 80_000_000
os.mkfifo("gate")
os.system("(sleep 1; : >gate) &")
os.posix_spawn("/bin/true", ["true"], {}, file_actions=[(os.POSIX_SPAWN_OPEN, 0, "gate", os.O_RDONLY, 0)])`,
    ],
    [
      "forks end while they are being counted",
      `x = b"a" * 100_000_000
for _ in range(8):
  ends = time.time() + 0.25
  for n in range(12):
    if not os.fork(): time.sleep(max(0, ends + n * 0.005 - time.time())); os._exit(0)
  for n in range(12): os.wait()`,
    ],
    [
      "an allocator has given it back",
      `blocks = [mmap.mmap(-1, 20_000_000, mmap.MAP_PRIVATE) for _ in range(9)]
for block in blocks: block.write(b"a" * 20_000_000); block.madvise(mmap.MADV_FREE)
time.sleep(1)`,
    ],
  ])("memory is not overcounted when %s", async ([_when, program], context) => {
    needLinux(context, spawnSync("/usr/bin/python3", ["-V"]).error ? "needs python3" : "");
    const workspace = machine.folder({ "main.py": `import mmap, os, time\n${program}\n` });
    const config = { limits: { memory: "140MB" } };
    expect(await machine.run(workspace, "/usr/bin/python3 main.py", { config })).toMatchObject({ code: 0, output: "" });
  });

  test.each([
    ["processes", 20, `for i in $(seq 30); do sleep 25 & done; ${wait}`],
    ["threads", 5, `'${process.execPath}' -e 'setTimeout(() => {}, 25000)'; echo survived`],
  ])("too many %s stop a command", async (_what, processes, command) => {
    expect(await run({ processes }, command)).toMatchObject(stopped(`more than ${processes} processes`, "processes"));
  });

  test("only the command that is past its limit stops", async () => {
    const [workspace, more] = [machine.folder(), { config: { limits: { memory: "60MB" } }, scope: "two" }];
    const modest = machine.run(workspace, "until [ -e go ]; do sleep 0.05; done", more);
    expect((await machine.run(workspace, holding(100), more)).code).toBe(137);
    await machine.run(workspace, "touch go", more);
    expect((await modest).code).toBe(0);
  });

  test("temporary space is the task's, and a command can still clear it", async () => {
    const inTask = (command) => run({ temporarySpace: "10MB" }, command, { scope: "space" });
    expect((await inTask(`${write(8)} > /tmp/first`)).code).toBe(0);
    expect(await inTask(`${trickle} > /var/tmp/second; echo survived`)).toMatchObject(
      stopped("more than 10 MB", "temporarySpace"),
    );
    expect(await inTask("sleep 1; rm /var/tmp/second; echo cleared")).toMatchObject({ code: 0, output: "cleared\n" });
  });

  test("a temporary file counts after its name is removed", async () => {
    const command = `exec 5>/tmp/gone; rm /tmp/gone; ${trickle} >&5; echo survived`;
    expect(await run({ temporarySpace: "3MB" }, command)).toMatchObject(stopped("more than 3 MB", "temporarySpace"));
  });

  test("files in the workspace are not temporary", async () => {
    const workspace = machine.folder();
    const config = { limits: { temporarySpace: "1MB" } };
    const { code } = await machine.run(workspace, `sleep 0.4; ${write(5)} > built; sleep 0.6`, { config });
    expect([code, exists(workspace, "built")]).toEqual([0, true]);
  });

  if (machine.ids.uid || process.getuid() !== 0)
    test("the kernel refuses processes between two looks", async () => {
      const command = `perl -e 'for (1..200) { defined($p = fork) or die "Cannot fork number $_\n"; $p or exit }'`;
      const { code, output, why } = await run({ processes: 20 }, command);
      expect([code === 0, why]).toEqual([false, expect.stringContaining("limits.processes")]);
      expect(Number(/number (\d+)/.exec(output)?.[1] ?? 0)).toBeLessThan(62);
    });
});
