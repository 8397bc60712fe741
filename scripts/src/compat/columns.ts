import { existsSync, mkdirSync, mkdtempSync, renameSync } from "node:fs";
import { basename, join } from "node:path";
import semver from "semver";
import { packPackages, unpack } from "../package/tarballs.js";
import { fromCaller, messageOf } from "../repo/command.js";
import { attempt, commitOf, git, pnpm, run } from "../repo/programs.js";
import { coreName, packagesIn } from "../repo/workspace.js";
import { type Cell, type Column, type Core, failed, type Packed } from "./cell.js";
import { coreReleases } from "./core-releases.js";
import { opened } from "./rows.js";

/** As the host reads a range. */
export const allows = (range: string, version: string) => semver.satisfies(version, range, { includePrerelease: true });

const build = ["node_modules/.bin/tsc", "--build", "core"];
const coreOf = (packed: Packed, origin: string): Core => ({
  ...packed,
  label: `${packed.manifest.version}, ${origin}`,
});

/** Builds core as of a commit, with that commit's own lockfile and compiler. A commit never changes, so it is kept. */
async function buildAt(root: string, commit: string, scratch: string): Promise<string> {
  const cache = join(root, "node_modules/.cache/compat");
  const kept = join(cache, `${commit}.tgz`);
  if (existsSync(kept)) return kept;

  const archive = join(mkdtempSync(join(scratch, "commit-")), "source.tgz");
  await git(root, "archive", "--prefix=source/", "--output", archive, commit);
  const copy = await unpack(archive, `${archive}-files`);
  await run(copy, [...pnpm, "install", "--frozen-lockfile", "--ignore-scripts", "--filter", ".", "--filter", "./core"]);
  await run(copy, build);
  const all = packagesIn(copy);
  mkdirSync(cache, { recursive: true });
  const [tarball = ""] = await packPackages(copy, all, all.slice(0, 1), cache);
  renameSync(tarball, kept);
  return kept;
}

/** The columns of the matrix. `own` is the core of the checkout, and `asked` is each `--core`. */
export async function columnsFor(root: string, own: Packed, asked: string[], scratch: string): Promise<Column[]> {
  const built = new Map<string, Promise<Core | Cell>>();
  const coreAt = (commit: string) => {
    const make = async () => coreOf(await opened(await buildAt(root, commit, scratch), scratch), commit.slice(0, 7));
    const core = built.get(commit) ?? make().catch((thrown) => failed("build", messageOf(thrown)));
    built.set(commit, core);
    return core;
  };

  const head = await commitOf(root, "HEAD");
  const edited = head && (await git(root, "status", "--porcelain")) ? " with uncommitted changes" : "";
  const compiled = await attempt(root, build);
  const main = compiled.ok
    ? coreOf(own, `${head?.slice(0, 7) ?? "this folder"}${edited}`)
    : failed("build", compiled.output);

  const releases = head ? await coreReleases(root) : [];
  async function lowest(range: string): Promise<Core | Cell> {
    const release = releases.find(({ version }) => allows(range, version));
    return release
      ? coreAt(release.commit)
      : { outcome: "not run", detail: `git holds no release of core in ${range}.` };
  }

  async function given(spec: string): Promise<Column> {
    if (!/\.(tgz|tar\.gz)$/.test(spec)) {
      const commit = await commitOf(root, spec);
      if (!commit) throw new Error(`--core ${spec} is no branch, tag or commit here, and no .tgz file.`);
      return { title: `core ${spec}`, coreFor: () => coreAt(commit) };
    }
    if (!existsSync(fromCaller(spec))) throw new Error(`--core ${spec}: there is no file ${fromCaller(spec)}.`);
    const core = coreOf(await opened(fromCaller(spec), scratch), basename(spec));
    if (core.manifest.name !== coreName)
      throw new Error(`--core ${spec} holds ${core.manifest.name}, not ${coreName}.`);
    return { title: `core ${spec}`, coreFor: async () => core };
  }

  return [
    { title: "core main", coreFor: async () => main },
    { title: "lowest core", coreFor: lowest },
    ...(await Promise.all([...new Set(asked)].map(given))),
  ];
}
