import { isCode, isData, isTest } from "@docket-agent/kit/test-paths";
import type { Git } from "./git.js";

const maxCommits = 1000;
/** A larger change is a release or a sweep, which no message describes. */
const maxFix = { files: 20, lines: 500 };
const maxMessageLength = 8000;

export interface Commit {
  readonly id: string;
  readonly parent: string;
  readonly message: string;
  /** The paths that it changes, from the folder that was named. */
  readonly tests: readonly string[];
  readonly fix: readonly string[];
}

export const isOfTests = (path: string): boolean => isTest(path) || isData(path);

const trailers = /^([\w-]+-by|change-id|git-svn-id):.*$|^\(cherry picked from .*$/gim;

/** The small commits that change both code and tests in a folder, newest first. */
export async function candidatesIn(git: Git, folder: string, from: string): Promise<Commit[]> {
  // No message or path holds a NUL, so two in a row start a commit.
  const format = "--format=%x00%x00%H %P%x00%B";
  const how = ["--no-merges", "--no-renames", "--no-show-signature", "--no-textconv", "--numstat", "--relative"];
  const log = await git.text(
    folder,
    "log",
    "-z",
    format,
    ...how,
    "--encoding=UTF-8",
    `-${maxCommits}`,
    from,
    "--",
    ".",
  );
  return log.split(/\0{2,}(?=[0-9a-f]{40,64} )/).flatMap((entry) => {
    const [ids = "", body = "", ...lines] = entry.split("\0");
    const [id = "", parent] = ids.split(" ");
    const files = lines.flatMap((line) => {
      const [, added, removed, path] = /^\n?(\S+)\t(\S+)\t(.+)$/s.exec(line) ?? [];
      return path ? { path, lines: Number(added) + Number(removed) || 0 } : [];
    });
    const tests = files.map(({ path }) => path).filter(isOfTests);
    const others = files.filter(({ path }) => !isOfTests(path));
    const fix = others.map(({ path }) => path);
    const isSmall = fix.length <= maxFix.files && others.reduce((sum, { lines }) => sum + lines, 0) <= maxFix.lines;
    const message = body.replace(trailers, "").trim().slice(0, maxMessageLength);
    return parent && message && isSmall && tests.length > 0 && fix.some(isCode)
      ? { id, parent, message, tests, fix }
      : [];
  });
}
