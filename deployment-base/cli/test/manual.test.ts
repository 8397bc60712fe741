import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { commandCodes, reasonCodes } from "@docket-agent/core/errors";
import { taskInput } from "@docket-agent/core/host";
import { distribution } from "@docket-agent/test-kit/command";
import { makeHome, write } from "@docket-agent/test-kit/home";
import { expect, test } from "vitest";
import { configSchema } from "../dist/files/config.js";
import { readTaskFile } from "../dist/files/task-file.js";
import { createProgram } from "../dist/program/program.js";

const root = fileURLToPath(new URL("../../..", import.meta.url));
const page = (name) => readFileSync(join(root, name), "utf8");
const section = (name, title) => page(name).split(`\n## ${title}\n`)[1].split("\n## ")[0];
const example = (text) => /```yaml\n(.*?)```/s.exec(text)[1];

/** The rows of a table whose first cell is code, as that code and the other cells. */
const rows = (text) =>
  [...text.matchAll(/^\| `([^`]+)` +\|(.*)\|$/gm)].map(([, key, rest]) => [
    key,
    ...rest.split("|").map((cell) => cell.trim()),
  ]);
const flagsIn = (text) => text.match(/--[a-z-]+/g) ?? [];

test("the error reference has each code, its meaning and its exit code", () => {
  const reasons = rows(section("docs/errors.md", "Why a task stops"));
  expect(Object.fromEntries(reasons)).toEqual(reasonCodes);
  const failures = rows(section("docs/errors.md", "Why a command fails"));
  expect(Object.fromEntries(failures.map(([code, meaning, exit]) => [code, { meaning, exit: Number(exit) }]))).toEqual(
    commandCodes,
  );
});

test("the command reference has each command, option and key of a task file", () => {
  const taskFiles = section("docs/cli.md", "Task files");
  const taskOptions = ["--file", ...rows(taskFiles).flatMap(([, option]) => flagsIn(option))];
  const documented = rows(section("docs/cli.md", "Commands"));
  const described = documented.map(([name, options]) => [
    name,
    [...flagsIn(options), ...(options.includes("task options") ? taskOptions : [])].sort(),
  ]);
  const { commands } = createProgram(distribution);
  const builtIn = commands.filter(
    (command) => !page("docs/cli.md").includes(`[\`${command.name()}\`](${command.name()}.md)`),
  );
  expect(Object.fromEntries(described)).toEqual(
    Object.fromEntries(builtIn.map((command) => [command.name(), command.options.map(({ long }) => long).sort()])),
  );
  for (const command of builtIn) {
    const [, , text] = documented.find(([name]) => name === command.name());
    for (const inner of command.commands) expect(text).toContain(`\`${inner.name()}\``);
  }
  expect(
    rows(taskFiles)
      .map(([key]) => key)
      .sort(),
  ).toEqual(Object.keys(taskInput.shape).sort());
});

function keysOf(schema, path) {
  const { type, shape, valueType, element, innerType, in: input, out } = schema.def;
  if (innerType || type === "pipe") return keysOf(innerType ?? (input.def.type === "transform" ? out : input), path);
  if (shape)
    return Object.entries(shape).flatMap(([key, inner]) =>
      keysOf(inner, [...path, path.join() === "roles" ? "*" : key]),
    );
  return valueType || element?.def.shape ? keysOf(valueType ?? element, [...path, "*"]) : [path.join(".")];
}

test("the config reference has each key, and the default that the code has", () => {
  const documented = rows(section("docs/configuration.md", "Keys"));
  expect(documented.map(([key]) => key).sort()).toEqual([...new Set(keysOf(configSchema, []))].sort());
  const least = () => ({
    providers: { high: { type: "openai", priority: { header: "x" } } },
    roles: { high: { model: "a/b" } },
  });
  for (const [key, cell] of documented.filter(([key, cell]) => /^`[^`[]+`$/.test(cell) && !key.startsWith("budgets"))) {
    const config = least();
    const path = key.replace("*", "high").split(".");
    const holder = path
      .slice(0, -1)
      .reduce((inner, name) => Object.assign(inner, { [name]: inner[name] ?? {} })[name], config);
    const value = cell.slice(1, -1);
    holder[path.at(-1)] = /^([\d.]+|true|false)$/.test(value) ? JSON.parse(value) : value;
    expect(configSchema.parse(config), key).toEqual(configSchema.parse(least()));
  }
});

test("the example config opens, and the example task file reads", async () => {
  const home = await makeHome({}, { env: { OPENAI_API_KEY: "sk-0123456789" } });
  write(join(home.home, "docket.yaml"), example(page("docs/configuration.md")));
  expect((await (await home.open()).submit()).strategy).toBe("sequential@1");
  expect(readTaskFile(home.write("task.yaml", example(page("docs/cli.md")))).tasks).toMatchObject([
    { checks: ["npm test"] },
  ]);
});

test("every link leads to a file and a heading, and the README lists every page", () => {
  const pages = readdirSync(join(root, "docs"), { recursive: true }).flatMap((name) =>
    name.endsWith(".md") ? `docs/${name}` : [],
  );
  const anchors = (name) =>
    page(name)
      .match(/^#+ .*/gm)
      .map((line) =>
        line
          .replace(/^#+ /, "")
          .toLowerCase()
          .replace(/[^\w -]/g, "")
          .replaceAll(" ", "-"),
      );
  const broken = ["README.md", ...pages].flatMap((name) =>
    [...page(name).matchAll(/\]\((?!https?:)([^)#\s]*)(?:#([^)]+))?\)/g)].flatMap(([link, file, anchor]) => {
      const target = file ? join(dirname(name), file) : name;
      return existsSync(join(root, target)) && (!anchor || anchors(target).includes(anchor)) ? [] : `${name} ${link}`;
    }),
  );
  expect(broken).toEqual([]);
  expect(pages.filter((name) => !page("README.md").includes(`(${name})`))).toEqual([]);
});
