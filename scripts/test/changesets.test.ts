import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { changesetProblems } from "../src/release/changesets.js";
import { git } from "../src/repo/programs.js";
import { commitAll } from "../src/repo/snapshot.js";
import { emptyFolder, plugin, smallWorkspace, write } from "./support/workspaces.js";

const source = (text) => ({ "plugins/one/src/a.ts": text });
const changeset = (id, name = "one") => ({
  [`.changeset/${id}.md`]: `---\n"@docket-agent/${name}": patch\n---\n\nA.\n`,
});
const commit = (root, files) => commitAll(write(root, files), "Change");
const problems = (root) => changesetProblems(root, "main");
const asks = (when) => [expect.stringContaining(`@docket-agent/one has changed ${when}`)];

async function repository({ released }) {
  const root = smallWorkspace();
  await git(root, "init", "--initial-branch=main");
  await commit(root, source("1"));
  if (released) await git(root, "update-ref", "refs/tags/@docket-agent/one@0.1.0", "HEAD");
  return root;
}

test("before its first release a package needs no changeset, on main or on a branch", async () => {
  const root = await repository({ released: false });
  await commit(root, source("2"));
  expect(await problems(root)).toEqual([]);
  await git(root, "switch", "--create", "work");
  await commit(root, source("3"));
  expect(await problems(root)).toEqual([]);
});

test("after a release, only a change that reaches users needs one, and it must name the package", async () => {
  const root = await repository({ released: true });
  write(root, {
    "plugins/one/test/a.test.ts": "",
    "plugins/one/package.json": plugin("one", { devDependencies: { a: "1" } }),
  });
  expect(await problems(root)).toEqual([]);
  write(root, { "plugins/one/package.json": plugin("one", { dependencies: { a: "1" } }), ...changeset("a", "two") });
  expect(await problems(root)).toEqual(asks("since 0.1.0 (plugins/one/package.json)"));
  await commit(root, { ...changeset("b"), ...changeset("c", "won") });
  expect(await problems(root)).toEqual([expect.stringContaining(".changeset/c.md names @docket-agent/won")]);
});

test("a pull request needs a changeset of its own, though one waits on main", async () => {
  const root = await repository({ released: true });
  await commit(root, { ...source("2"), ...changeset("earlier") });
  // As a pull request is checked out: detached, with main known only from the remote.
  await git(root, "update-ref", "refs/remotes/origin/main", "main");
  await git(root, "switch", "--detach");
  await git(root, "branch", "--delete", "main");
  await commit(root, { "notes.md": "" });
  expect(await problems(root)).toEqual([]);
  await commit(root, source("3"));
  expect(await problems(root)).toEqual(asks("on this branch"));
  await commit(root, changeset("own"));
  expect(await problems(root)).toEqual([]);
});

test("with no tag the release is the commit that set the version, which a shallow clone cannot know", async () => {
  const root = await repository({ released: false });
  const version = { "plugins/one/package.json": plugin("one", { version: "0.1.1" }) };
  await commit(root, { ...source("2"), ...version, "plugins/one/CHANGELOG.md": "## 0.1.1" });
  expect(await problems(root)).toEqual([]);
  await commit(root, source("3"));
  expect(await problems(root)).toEqual(asks("since 0.1.1"));
  const shallow = emptyFolder();
  await git(shallow, "clone", "--depth=1", pathToFileURL(root).href, ".");
  await expect(problems(shallow)).rejects.toThrow("git fetch --unshallow");
});
