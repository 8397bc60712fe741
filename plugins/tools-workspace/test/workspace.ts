import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { loadPlugin } from "@docket-agent/core/testing";
import { onTestFinished } from "vitest";
// The built package, since its scan threads run plain JavaScript.
import plugin from "../dist/index.js";

export function folderWith(files = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "docket-tools-")));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), content);
  }
  return root;
}

const runIn = (cwd) => (command) =>
  new Promise((done) =>
    execFile("sh", ["-c", command], { cwd }, (error, stdout, stderr) =>
      done({ ending: `exit code ${error?.code ?? 0}`, succeeded: !error, output: stdout + stderr }),
    ),
  );

const { tools: defaultTools } = await loadPlugin(plugin);

/** Calls leave symlinks in `target` unresolved, so that a tool meets each as one made after the gates had looked. */
export function workspaceWith(files = {}, tools = defaultTools) {
  const root = folderWith(files);
  const call = async (name, args, given = {}) => {
    const tool = tools.find((tool) => tool.name === name);
    const input = tool.input.parse(args);
    const workspace = given.workspace ?? root;
    const target = resolve(workspace, tool.access(input).path ?? ".");
    return tool.run(input, {
      workspace,
      target,
      run: runIn(workspace),
      signal: new AbortController().signal,
      ...given,
    });
  };
  return {
    root,
    call,
    text: async (name, args, given) => (await call(name, args, given)).text,
    at: (path) => join(root, path),
    read: (path, encoding = "utf8") => readFileSync(join(root, path), encoding),
  };
}

export const toolsWith = async (config) => (await loadPlugin(plugin, { config })).tools;
export const seeded = (numRuns) => ({ seed: 20_270_102, numRuns });
export { defaultTools, plugin };
