import { spawn } from "node:child_process";
import { once } from "node:events";
import { hasSandbox, need, works } from "@docket-agent/test-kit/need";
import { beforeEach, expect, onTestFinished, test } from "vitest";
import { shell } from "./support/repository.js";
import { ran } from "./support/undo.js";

beforeEach((context) => need(context, hasSandbox && works("sqlite3", "-version"), "a sandbox and sqlite3"));

const create = "sqlite3 app.db 'pragma journal_mode=wal; create table t(x); insert into t values(1)'";
const migrate = "sqlite3 app.db 'create table n(z); create index i on t(x)'; echo work > a.txt";
/** It ends as a killed program does, with its changes only in the log. */
const leavingLog = (sql) => `sqlite3 app.db '.dbconfig no_ckpt_on_close on' '${sql}'`;
const state = "sqlite3 app.db 'pragma integrity_check; select count(*) from t; select count(*) from sqlite_master'";

test("a database that has later changes in its log clashes, until it is moved away", async () => {
  const { sh, undo } = await ran(create, [shell(migrate)]);
  sh(leavingLog("insert into t select randomblob(500) from generate_series(1, 12)"));
  await expect(undo()).rejects.toMatchObject({
    code: "undo_conflict",
    message: expect.stringContaining("app.db (a database that has been used since"),
  });
  sh("mkdir ../aside; mv app.db* ../aside");
  await undo();
  expect([sh("ls"), sh(state), sh(`cd ../aside; ${state}`)]).toEqual(["app.db\n", "ok\n1\n1\n", "ok\n13\n3\n"]);
});

test("a database and its log go back together, and reading them since is no clash", async () => {
  const script = `${create}; ${leavingLog("insert into t values(2)")}`;
  const { sh, undo } = await ran(script, [shell(migrate)]);
  sh(leavingLog("select * from t"));
  await undo();
  expect(sh(state)).toBe("ok\n2\n1\n");
});

test("a database that a program has open is not replaced", async (context) => {
  if (process.platform !== "linux") context.skip("Only Linux tells of an open database.");
  const { sh, undo, workspace } = await ran(create, [shell(migrate)]);
  const program = spawn("sqlite3", ["app.db"], { cwd: workspace });
  onTestFinished(() => void program.kill());
  program.stdin.write("select count(*) from t;\n");
  await once(program.stdout, "data");
  await expect(undo()).rejects.toThrow("app.db (a program has it open");
  program.stdin.end();
  await once(program, "exit");
  await undo();
  expect(sh(state)).toBe("ok\n1\n1\n");
});

test("a server's folder goes back whole or not at all, and can be kept", async () => {
  const script =
    "mkdir -p data/base data/global; touch data/PG_VERSION data/global/pg_control; echo 1 | tee data/wal data/base/table";
  const { sh, undo } = await ran(script, [shell("echo 2 > data/wal; echo work > a.txt")]);
  sh("echo 3 > data/base/table");
  await expect(undo()).rejects.toThrow("data (a database that has been used since");
  await undo({ keep: ["./data/base"] });
  expect(sh("ls; cat data/wal data/base/table")).toBe("data\n2\n3\n");
  sh("mv data ..");
  await undo();
  expect(sh("cat data/wal data/base/table")).toBe("1\n1\n");
});

test.for([
  ["a file that a program is writing", "exec 3>>log", "log"],
  ["the folder of a server that is running", "cd data", "data"],
])("%s is not replaced", async ([, hold, path], context) => {
  if (process.platform !== "linux") context.skip("Only Linux tells of an open file.");
  const script = "mkdir -p data/global; touch data/PG_VERSION data/global/pg_control log";
  const { undo, workspace } = await ran(script, [shell("echo 1 | tee log data/wal")]);
  const program = spawn("sh", ["-c", `${hold}; echo ready; read _`], { cwd: workspace });
  onTestFinished(() => void program.kill());
  await once(program.stdout, "data");
  await expect(undo()).rejects.toThrow(`undo: ${path} (a program has it open; stop that first)\n`);
});

test("other files with such names are merged one by one", async () => {
  const { sh, undo } = await ran("echo a > travel; echo a > travel-journal; touch travel-shm", [
    shell("echo b > travel"),
  ]);
  sh("echo b > travel-journal");
  await undo();
  expect(sh("cat travel travel-journal")).toBe("a\nb\n");
});
