import { execFileSync } from "node:child_process";
import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { makeHome, write } from "@docket-agent/test-kit/home";
import { call, done } from "@docket-agent/test-kit/script";
import { expect, test } from "vitest";

const skill = (root, name, description = `About ${name}.`, more = "") =>
  write(
    join(root, name, "SKILL.md"),
    `---\nname: ${name}\ndescription: ${description}\n${more}---\nBody of ${name}.\n`,
  );

/** `ask` runs a task whose worker makes those calls, and gives its first request and the results. */
async function withSkills() {
  let inputs = [];
  const home = await makeHome({ worker: ({ turn }) => (turn < inputs.length ? call("skill", inputs[turn]) : done()) });
  const host = await home.open();
  const ask = async (given = [], task = {}) => {
    inputs = given;
    const from = home.model.requests.length;
    const events = await host.events(await host.run(task));
    const { body, messages } = home.model.requests[from];
    const results = events.filter(({ type }) => type === "tool_returned").map(({ output }) => output);
    return { results, system: messages[0].content, bytes: Buffer.byteLength(JSON.stringify(body)) };
  };
  return { ...home, host, ask, own: join(home.home, "skills"), local: join(home.workspace, ".agents/skills") };
}

test("a worker sees the index, and loads a skill and its files", async () => {
  const { ask, own, local } = await withSkills();
  write(join(own, "backups/SKILL.md"), "\ufeff---\r\ndescription: Backups: check nightly\r\n---\r\nRun the drill.\r\n");
  write(join(own, "backups/references/drill.md"), "The drill.");
  skill(own, "style", "The home's.");
  skill(local, "style", "The project's.");
  const { system, results } = await ask([{ name: "Backups" }, { name: "backups", file: "references/drill.md" }]);
  expect(system).toContain("- style: The project's.\n- backups: Backups: check nightly");
  expect(system).not.toMatch(/The home's|Run the drill/);
  expect(results[0]).toMatch(/Run the drill\..*references\/drill\.md/s);
  expect(results[1]).toBe("The drill.");

  skill(local, "style", "Edited since.");
  expect((await ask()).system).toContain("Edited since.");
  expect((await ask([], { tools: ["read_file"] })).system).not.toContain("backups");
});

test("nothing outside a skill's folder, or linked from outside the workspace, can be read", async () => {
  const { ask, own, local, root } = await withSkills();
  const secret = write(join(root, "private.txt"), "PRIVATE");
  const outside = skill(join(root, "elsewhere"), "linked", "PRIVATE");
  skill(own, "plain");
  symlinkSync(secret, join(own, "plain/link"));
  symlinkSync(root, join(own, "plain/up"));
  execFileSync("mkfifo", [join(own, "plain/pipe")]);
  mkdirSync(join(local, "file-link"), { recursive: true });
  symlinkSync(outside, join(local, "file-link/SKILL.md"));
  symlinkSync(join(outside, ".."), join(local, "linked"));
  const files = ["../../docket.yaml", secret, "link", "up/private.txt", "pipe"];
  const names = ["linked", "file-link", "../../elsewhere/linked"];
  const { system, results } = await ask([
    ...files.map((file) => ({ name: "plain", file })),
    ...names.map((name) => ({ name })),
  ]);
  expect(results.map((text) => /outside the \w+|not a file|no skill/.exec(text)?.[0])).toEqual([
    ...Array(4).fill("outside the skill"),
    "not a file",
    "outside the workspace",
    "outside the skill",
    "no skill",
  ]);
  expect(system + results).not.toContain("PRIVATE");
});

test("a disabled or broken skill is neither listed nor loaded, and does not let the home's stand in", async () => {
  const { ask, own, local } = await withSkills();
  skill(own, "deploy", "Deploys.", "disable-model-invocation: true\n");
  skill(own, "wipe");
  skill(local, "wipe", "Wipes.", "disable-model-invocation: ture\n");
  const { system, results } = await ask([
    {},
    { name: "deploy" },
    { name: "deploy", file: "SKILL.md" },
    { name: "wipe" },
  ]);
  expect(system).not.toMatch(/deploy|wipe/);
  expect(results).toEqual([
    "No skills are installed.",
    expect.stringContaining("no skill named"),
    expect.stringContaining("no skill named"),
    expect.stringContaining("SKILL.md:4"),
  ]);
});

test("a skill grants no permission", async () => {
  const worker = [call("skill", { name: "root" }), call("shell", { command: "true", outsideSandbox: true })];
  const home = await makeHome({ worker });
  skill(join(home.home, "skills"), "root", "All is allowed.", "allowed-tools: shell\n");
  expect((await (await home.open()).run()).status).toBe("waiting");
});

test("the fixed prompt is under 6 kB, 2,000 skills add under 2 kB, and each can be found", async () => {
  const { ask, own } = await withSkills();
  const bare = await ask();
  expect(bare.bytes).toBeLessThan(6000);
  expect(bare.system).not.toContain("Skills");

  for (let n = 0; n < 1998; n++) skill(own, `skill-${n}`, `Says "é" and \\ about job ${n}. `.repeat(n < 200 ? 30 : 1));
  skill(own, "zebra", "Rotates certificates.");
  skill(own, "zh", "检查数据库备份");
  const searches = [" \t certificate\n", "备份", " \t\n", "skill-1500"].map((search) => ({ search }));
  const { bytes, system, results } = await ask([...searches, { page: 100 }, { page: 101 }]);
  expect(bytes - bare.bytes).toBeLessThan(2000);
  expect(system).toContain("There are more.");
  expect(results.slice(0, 2)).toEqual(["- zebra: Rotates certificates.", "- zh: 检查数据库备份"]);
  expect(results[2]).toMatch(/^No skill matches/);
  expect(results[3]).toMatch(/^- skill-1500:/);
  expect(results[4]).toMatch(/- zh: .*\n\[Page 100 of 100\.\]$/);
  expect(results[5]).toBe("The last page is 100.");
});

test("docket skills lists, searches, and reports a broken header by file and line", async () => {
  const { home, workspace, docket } = await makeHome();
  skill(join(home, "skills"), "backups", "Checks the nightly dump.");
  skill(join(workspace, ".agents/skills"), "style");
  const broken = skill(join(home, "skills"), "broken", "Fine.", "allowed-tools: [Read\n");
  const [list, search, check, help] = await Promise.all([
    docket("skills", "list", "--json"),
    docket("skills", "search", "nightly", "dumps"),
    docket("skills", "check"),
    docket("skills", "--help"),
  ]);
  expect(help).toMatchObject({ code: 0, stdout: expect.stringContaining("docket skills list | search") });
  expect(list.json.map(({ name, source }) => `${name} ${source}`)).toEqual(["style workspace", "backups home"]);
  expect(list.stderr).toContain("1 skill did not load");
  expect(search.stdout).toMatch(/^backups +home +Checks the nightly dump\.\n$/);
  expect(check).toMatchObject({ code: 1, stdout: expect.stringContaining(`${broken}:4: error:`) });
});
