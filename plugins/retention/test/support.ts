import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { inflateRawSync } from "node:zlib";
import { write } from "@docket-agent/test-kit/home";

export const git = (cwd, ...args) =>
  execFileSync("git", ["-c", "user.name=Test", "-c", "user.email=test@example.com", ...args], {
    cwd,
    encoding: "utf8",
    maxBuffer: 1e9,
  }).trim();

export function makeRepository(workspace) {
  write(join(workspace, "a.txt"), "one\n");
  write(join(workspace, ".gitignore"), "node_modules\n");
  write(join(workspace, "node_modules/left-pad/index.js"), "// as installed\n");
  git(workspace, "init", "-q");
  git(workspace, "add", "-A");
  git(workspace, "commit", "-qm", "First");
}

export const filesIn = (folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true }).flatMap((entry) =>
    entry.isFile() ? join(entry.parentPath, entry.name) : [],
  );

/** Tries to inflate from each place where `mark` is. The deflated bytes begin `skip` bytes on. */
function inflatesTo(bytes, text, mark, skip) {
  for (let at = bytes.indexOf(mark); at >= 0; at = bytes.indexOf(mark, at + 1)) {
    try {
      if (inflateRawSync(bytes.subarray(at + skip)).includes(text)) return true;
    } catch {}
  }
  return false;
}

/**
 * The files of a home that hold a text: plainly, in a compressed record of the ledger, in any object of a store of
 * snapshots, reachable or not, or in one of the project's git objects within that.
 */
export const filesWith = (home, text) =>
  filesIn(home)
    .filter((file) => {
      const isStore = /\/snapshots\/[^/]+\/HEAD$/.test(file);
      const allObjects = ["--git-dir", dirname(file), "cat-file", "--batch-all-objects", "--batch"];
      const bytes = isStore ? execFileSync("git", allObjects, { maxBuffer: 1e9 }) : readFileSync(file);
      if (bytes.includes(text)) return true;
      return isStore ? inflatesTo(bytes, text, "x", 2) : file.includes("/ledger/") && inflatesTo(bytes, text, "z", 1);
    })
    .map((file) => relative(home, file));

export const ask = async ({ operator }, name, input) =>
  (await operator.callService({ id: "retention", name, input })).result;
