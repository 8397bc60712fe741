import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { makeHome, write } from "@docket-agent/test-kit/home";
import { hasSandbox, need } from "@docket-agent/test-kit/need";
import { call, done } from "@docket-agent/test-kit/script";
import { beforeEach, expect, test } from "vitest";

beforeEach((context) => need(context, hasSandbox, "a sandbox"));

const shell = (command) => call("shell", { command });

/** The real command, since the user's home is that of its process. */
async function homeFor(calls, options) {
  const home = await makeHome({ worker: ({ turn }) => calls[turn] ?? done() }, options);
  const run = async (...flags) => {
    const ended = await home.docket("run", "Look around.", "--json", ...flags);
    const results = home
      .requestsTo("mid")
      .at(-1)
      .messages.filter(({ role }) => role === "tool");
    return { ...ended, results: results.map(({ content }) => content) };
  };
  return { ...home, run };
}

test("what a worker comes across reaches no model, ledger, log or diff, and the project's tests still read it", async () => {
  const values = { own: "own-env-value1", old: "old-env-value1", other: "other-project-value", url: "url-password" };
  const key = `ghp_${"a1B2c3".repeat(6)}`;
  const home = await homeFor(
    [
      call("read_file", { path: ".env" }),
      call("search", { pattern: "TOKEN|ghp" }),
      shell("cat ~/other/.env"),
      shell("env | grep _URL; . ./.env; echo got $API_TOKEN; cat notes.txt; rm .env.old notes.txt"),
      call("write_file", { path: "copy", content: "API_TOKEN=[docket masked API_TOKEN]" }),
    ],
    { env: { DATABASE_URL: `postgres://app:${values.url}@db/shop`, KEYCLOAK_URL: "https://login.invalid" } },
  );
  home.write(".env", `PORT=3000\nAPI_TOKEN=${values.own}\n`);
  home.write(".env.old", `API_TOKEN=${values.old}\n`);
  home.write("notes.txt", `${key}\n`);
  write(join(home.root, "other/.env"), `API_TOKEN=${values.other}\n`);

  const { json, stderr, results } = await home.run("--check", '. ./.env; test "$API_TOKEN" = "own-env"-value1');
  expect(json.status).toBe("completed");
  expect(results).toEqual([
    expect.stringContaining("PORT=3000\nAPI_TOKEN=[docket masked API_TOKEN]"),
    expect.stringMatching(/\.env\.old.*docket masked API_TOKEN.*docket masked key/s),
    expect.stringContaining(`--read ${join(home.root, "other/.env")}`),
    expect.stringMatching(/^KEYCLOAK_URL=.*\ngot \[docket masked API_TOKEN\]\n\[docket masked key\]/),
    expect.stringContaining("Refused: This would put a mask"),
  ]);
  const diff = (await home.docket("diff", json.id)).stdout;
  expect(diff).toContain("-API_TOKEN=[docket masked API_TOKEN]");
  const ledger = execFileSync("grep", ["-rah", "", join(home.home, "ledger")], { encoding: "utf8", maxBuffer: 1e8 });
  expect(ledger).toContain("docket masked key");
  const everything = [JSON.stringify(home.model.requests), ledger, stderr, diff].join();
  expect([...Object.values(values), key].filter((value) => everything.includes(value))).toEqual([]);
});

test("a ledger that a migration left outside the home is hidden too", async () => {
  const home = await homeFor([shell("grep -r needle ../disk")]);
  for (const name of ["ledger/log", "notes"]) write(join(home.root, "disk", name), "needle\n");
  write(join(home.home, "ledgers-left.json"), JSON.stringify([join(home.root, "disk/ledger")]));
  expect((await home.run("--read", "../disk")).results).toEqual(["../disk/notes:needle\n[exit code 0]"]);
});

test("--read opens a path to commands and file tools, and a hidden path stays hidden from each", async () => {
  const config = {
    plugins: { "sandbox-os": { hidden: ["~/docs/private", "~/workspace/vault", "~/workspace/pin.txt"] } },
  };
  const home = await homeFor(
    [
      call("read_file", { path: "../docs/guide.md" }),
      call("search", { path: "../docs", pattern: "needle" }),
      shell("grep -r needle ../docs ."),
      call("search", { pattern: "needle" }),
      call("read_file", { path: "code.txt" }),
      call("read_file", { path: "../docs/private/plan.md" }),
      call("read_file", { path: "vault/code.txt" }),
      call("write_file", { path: "pin.txt", content: "" }),
      call("write_file", { path: "../docs/guide.md", content: "" }),
      call("read_file", { path: "../else.md" }),
    ],
    { config },
  );
  for (const name of ["docs/private/plan.md", "workspace/vault/code.txt", "workspace/pin.txt", "else.md"]) {
    write(join(home.root, name), "hidden needle\n");
  }
  write(join(home.root, "docs/guide.md"), "open needle\n");
  home.write("a.txt", "nothing\n");

  const { results } = await home.run("--read", "../docs");
  expect(results.slice(0, 5).join()).not.toMatch(/hidden needle|vault|pin\.txt/);
  expect(results.slice(0, 3)).toEqual(Array(3).fill(expect.stringContaining("open needle")));
  expect(results.slice(5)).toEqual([
    ...Array(3).fill(expect.stringContaining("That path is hidden from every tool.")),
    expect.stringMatching(/outside the workspace\.($|\n)/),
    expect.stringContaining("grant it with --read PATH"),
  ]);
  expect(await home.docket("submit", "Go.", "--read", "../docs/private")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("is hidden from every task"),
  });
});
