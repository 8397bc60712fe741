// What skills add to a step's start and to its prompt, and how long the skill tool takes.
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import type { TaskView, ToolContext } from "@docket-agent/core";
import { readManifest } from "@docket-agent/core/host";
import { loadPlugin } from "@docket-agent/core/testing";
import { bundledPlugins } from "@docket-agent/deployment-base";

const manifest = bundledPlugins()
  .map(readManifest)
  .find(({ section }) => section === "skills");
const plugin = (await import(pathToFileURL(manifest?.entry ?? "").href)).default;
const word = (number: number) => (((number * 2_654_435_761) % 5003) + 50_000).toString(36);

/** The mean of `times` runs. Unless there is only one, they follow as many that are not timed. */
async function ms(times: number, work: () => unknown): Promise<number> {
  for (let done = 1; done < times; done++) await work();
  const start = performance.now();
  for (let done = 0; done < times; done++) await work();
  return Number(((performance.now() - start) / times).toPrecision(2));
}

const rows: Record<string, object> = {};
for (const count of [0, 10, 2000]) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "docket-bench-")));
  const [home, workspace] = [join(root, "home"), join(root, "workspace")];
  for (const folder of [join(home, "skills"), workspace]) mkdirSync(folder, { recursive: true });
  for (let index = 0; index < count; index++) {
    const description = Array.from({ length: 40 }, (_, at) => word(index * 40 + at)).join(" ");
    const folder = join(home, "skills", `skill-${index}`);
    mkdirSync(folder);
    const header = `---\nname: skill-${index}\ndescription: ${description}\n---\n`;
    writeFileSync(join(folder, "SKILL.md"), header + "A line of instructions.\n".repeat(200));
  }
  // A file that has only just changed is not remembered.
  await sleep(50);
  const { taps, tools } = await loadPlugin(plugin, { home });
  const startStep = () => taps.workerContext[0]?.listener({} as TaskView, workspace) ?? "";
  const call = (input: object) => () => tools[0]?.run(input, { workspace } as ToolContext);
  rows[`${count} skills`] = {
    "first step, ms": await ms(1, startStep),
    "later steps, ms": await ms(5000, startStep),
    "index, bytes": Buffer.byteLength(startStep()),
    "first search, ms": await ms(1, call({ search: word(7) })),
    "later searches, ms": await ms(30, call({ search: `${word(8)} ${word(90)}` })),
    "load, ms": await ms(100, call({ name: `skill-${count - 1}` })),
  };
  rmSync(root, { recursive: true });
}
console.table(rows);
