import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { Confinement } from "@docket-agent/core";
import { entriesOf, isWithin } from "@docket-agent/kit/paths";
import type { Environment } from "../environment.js";
import { entryAt, isWithinAny, outermost, realPath, userHome } from "../paths.js";
import { repositoryPaths } from "./repository.js";
import { toolchainPaths } from "./toolchains.js";

/** What a command sees of the folders where people and the host's programs keep their own files. */
export interface Homes {
  /** These read as empty, except for `opened` and `links`. */
  readonly closed: readonly string[];
  /** Real paths inside them that can be read. */
  readonly opened: readonly string[];
  /** Symlinks inside them that lead to what can be read. */
  readonly links: readonly { readonly path: string; readonly target: string }[];
}

const usualHomes = ["/home", "/root", "/Users", "/mnt/c/Users"];
/** Other disks, backups and other people's projects are in these. Most machines have them empty. */
const dataFolders = ["/mnt", "/media", "/srv", "/var/www", "/var/backups"];
const systemFolder =
  /^(s?bin|lib\w*|usr|etc|opt|var|boot|dev|proc|sys|run|tmp|snap|nix|gnu|ostree|sysroot|lost\+found)$/;

/** Servers and containers keep projects and data at the top, as in /data and /workspaces. */
const otherTopFolders = () =>
  process.platform === "linux"
    ? entriesOf("/").flatMap((entry) => (entry.isDirectory() && !systemFolder.test(entry.name) ? `/${entry.name}` : []))
    : [];

/** On Linux a scope has its own in place of these. */
export const temporaryFolders = (): string[] =>
  process.platform === "linux" ? [...new Set(["/tmp", "/var/tmp"].filter(existsSync).map(realPath))] : [];

/** Where the host's programs keep their sockets and passing files. */
const sharedFolders = () => (process.platform === "linux" ? [...temporaryFolders(), "/run"].filter(existsSync) : []);

export function closeHomes(limits: Confinement, env: Environment): Homes {
  const { workspace, writable, hidden, readable = [], checks = [] } = limits;
  const [home, own] = [userHome(), [workspace, ...writable]];
  const wanted = [...toolchainPaths(realPath(home), workspace, checks, env), ...repositoryPaths(workspace)]
    .filter(existsSync)
    .map((path) => ({ path: resolve(path), target: realPath(path) }));
  // Such a folder may itself be a toolchain or the repository, as /conda and /app are.
  const others = otherTopFolders().filter(
    (folder) => !dataFolders.includes(folder) && !wanted.some(({ target }) => target === folder),
  );
  const homes = [home, ...usualHomes, ...dataFolders.filter((path) => entriesOf(path).length > 0), ...others]
    .map(realPath)
    .filter((path) => path !== "/" && entryAt(path)?.isDirectory());
  const granted = readable.map(realPath);
  const isUngranted = (path: string) => !isWithinAny(path, [...own, ...granted]);
  const shared = sharedFolders();
  const closed = [...new Set([...shared, ...outermost(homes.filter(isUngranted))].filter(isUngranted))];

  // Only a grant opens a whole home, though one can be on PATH, or a repository of dotfiles.
  const needed = wanted.filter(({ target }) => ![...homes, ...shared].some((each) => isWithin(each, target)));
  // A stand-in is shown only where the file itself would be.
  const unseen = hidden.filter((path) => limits.standIns?.[path] === undefined);
  const isClosed = (path: string) => isWithinAny(path, closed) && !isWithinAny(path, [...own, ...unseen]);
  const opened = outermost([...granted, ...needed.map(({ target }) => target)].filter(isClosed));
  const links = [{ path: resolve(home), target: realPath(home) }, ...needed].filter(
    ({ path, target }) => path !== target && isClosed(path) && !isWithinAny(path, opened) && !closed.includes(path),
  );
  const linked = outermost(links.map(({ path }) => path));
  return { closed, opened, links: linked.map((path) => ({ path, target: realPath(path) })) };
}
