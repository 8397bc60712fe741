import { execFile } from "node:child_process";
import { chmodSync, cpSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { temporaryFolder, write } from "./files.js";
import { bin } from "./home.js";

const inCheckout = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

/** The code blocks under a heading of the manual. One that is a file names it in a comment on its first line. */
export function blocksOf(page, heading) {
  const [, rest] = readFileSync(inCheckout(`docs/${page}`), "utf8").split(`\n## ${heading}\n`);
  return [...rest.split("\n## ")[0].matchAll(/```(\w+)\n(.*?)```/gs)].map(([, language, text]) => ({ language, text }));
}

/**
 * Somebody who follows the manual, with a new home folder, `docket` on the path, and the example with a failing test
 * as a repository in ~/code/shop. `swaps` replaces what stands for their own values, such as a server's address.
 */
export async function reader(swaps = {}, moreEnv = {}) {
  const root = temporaryFolder();
  const shop = join(root, "code/shop");
  const PATH = `${root}/npm/bin:${root}/bin:${process.env.PATH}`;
  const env = { ...moreEnv, HOME: root, PATH, npm_config_prefix: `${root}/npm` };
  let cwd = root;
  const program = (name, text) => chmodSync(write(join(root, "bin", name), `#!/bin/sh\n${text}\n`), 0o755);
  const swapped = (text) => Object.entries(swaps).reduce((all, [from, to]) => all.replaceAll(from, to), text);

  /** Throws unless the command succeeds. */
  async function type(line) {
    const script = `{ ${line}\n} 2>&1 </dev/null && pwd >&2`;
    const { stdout, stderr } = await promisify(execFile)("bash", ["-c", script], { cwd, env }).catch((failed) => {
      throw new Error(`${line}\nexited with ${failed.code}:\n${failed.stdout}`);
    });
    cwd = stderr.trim();
    return stdout;
  }
  const tasks = async () => JSON.parse(await type("docket list --json"));

  /** Writes the section's files and types its commands, with the newest task for `TASK`. Gives what they printed. */
  async function follow(page, heading) {
    let printed = "";
    for (const { language, text } of blocksOf(page, heading)) {
      if (language !== "sh") {
        const [, path] = /^(?:#|\/\/) (\S+)/.exec(text);
        write(path.startsWith("~") ? join(root, path.slice(1)) : join(cwd, path), swapped(text));
        continue;
      }
      for (const line of swapped(text).trim().split("\n")) {
        printed += await type(line.includes("TASK") ? line.replace("TASK", (await tasks())[0].id) : line);
      }
    }
    return printed;
  }

  program("docket", `exec "${process.execPath}" "${bin}" "$@"`);
  write(join(root, ".gitconfig"), "[user]\nname = Reader\nemail = reader@example.com\n");
  cpSync(join(dirname(bin), "../examples/failing-test"), shop, { recursive: true });
  await type(`(cd "${shop}" && git init -q && git add . && git commit -qm "Add slugify")`);
  return { root, shop, program, type, tasks, follow };
}
