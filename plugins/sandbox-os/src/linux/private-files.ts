import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { isWithin } from "@docket-agent/kit/paths";
import { type Environment, temporaryVariables } from "../environment.js";
import { cachePaths } from "../homes/caches.js";
import { temporaryFolders } from "../homes/homes.js";
import { type Settings, settingsFor } from "../homes/settings.js";
import { isVisible, type Limits } from "../limits.js";
import { entryAt, isWithinAny, outermost, parentsOf, realPath, userHome } from "../paths.js";
import type { Opening } from "../scopes/scopes.js";
import { Caches } from "./caches.js";
import type { Keeper } from "./keeper.js";
import { bind, emptyFolder, type Mount } from "./mounts.js";

/** Programs keep their own state in these. Each command finds them empty, and may write there. */
const stateFolders = [".config", ".local", ".pki"];

/** What stands in for the host's files in a scope: temporary folders, caches, and settings without their secrets. */
export class PrivateFiles {
  readonly caches: Caches;
  readonly #opening: Opening;
  readonly #settings: Settings;
  /** The private folder behind each temporary one. */
  readonly #temporary = new Map<string, string>();
  readonly #settingsMounts: Mount[] = [];

  constructor(opening: Opening, proxy: URL | undefined) {
    const { kept, limits, env } = opening;
    this.#opening = opening;
    this.caches = new Caches(opening);
    this.#settings = settingsFor(env, proxy, (path) => isWithinAny(path, limits.hiddenByOperator));
    for (const path of temporaryFolders()) {
      this.#temporary.set(path, join(kept, path.slice(1).replaceAll("/", "-")));
      mkdirSync(this.#temporary.get(path) as string, { recursive: true });
    }
  }

  /** Without a keeper there are no overlays. */
  async open(keeper: Keeper | undefined): Promise<void> {
    const { scratch, limits, env } = this.#opening;
    const { workspace, writable, hidden, homes } = limits;
    // A mount point can be made only in a folder that is itself a stand-in.
    const canMount = (path: string) => entryAt(path) !== undefined || !isVisible(dirname(path), limits);
    const paths = outermost(
      cachePaths(env, this.#settings.caches).filter(
        (path) =>
          canMount(path) &&
          (entryAt(path)?.isDirectory() ?? true) &&
          !isWithinAny(path, [workspace, ...writable, ...hidden]) &&
          ![realPath(userHome()), ...homes.closed].some((closed) => isWithin(closed, path)),
      ),
    );
    await this.caches.open(paths, this.#settings.files, keeper);
    for (const [index, file] of this.#settings.files.entries()) {
      const path = isVisible(dirname(file.path), limits) ? realPath(file.path) : file.path;
      if (isWithinAny(path, [...paths, workspace, ...writable]) || !canMount(path)) continue;
      writeFileSync(join(scratch.folder, `settings-${index}`), file.text);
      this.#settingsMounts.push(bind("--ro-bind", path, join(scratch.folder, `settings-${index}`)));
    }
  }

  variables({ homes }: Limits): Environment {
    const temporary = [...this.#temporary.keys()].find((path) => homes.closed.includes(path)) ?? "/dev/shm";
    // No link can lead from the workspace into a private cache, and uv warns of that at each install.
    return { ...temporaryVariables(temporary), UV_LINK_MODE: "copy", pnpm_config_store_dir: this.#settings.pnpmStore };
  }

  /** Whether the host's file at this path is out of sight, because a private cache stands over it. */
  replaces(path: string): boolean {
    return this.caches.all.some((cache) => isWithin(path, cache.path) && !isWithinAny(path, [...cache.shared]));
  }

  /** The parts of the user's caches that are shown as they are. */
  shared(): string[] {
    return this.caches.all.flatMap(({ shared }) => [...shared]);
  }

  isTemporary(path: string): boolean {
    return this.#temporary.has(path);
  }

  mounts(limits: Limits): Mount[] {
    const { env } = this.#opening;
    const isShut = (path: string) => !isVisible(path, limits) && !isWithinAny(path, limits.hidden);
    const state = [...stateFolders.map((name) => join(realPath(userHome()), name)), env.XDG_RUNTIME_DIR ?? []].flat();
    const certificates = this.#settings.certificates.filter((path) => isShut(realPath(path)) && existsSync(path));
    return [
      ...[...this.#temporary].flatMap(([path, own]) =>
        limits.homes.closed.includes(path) ? bind("--bind", path, own) : [],
      ),
      ...state.filter(isShut).map(emptyFolder),
      ...certificates.map((path) => bind("--ro-bind", path)),
      ...this.caches.all.flatMap(({ path, source, shared }) => [
        bind("--bind", path, source),
        // Programs stay as the user installed them, so that no check runs one that a worker wrote.
        ...[...new Set([...shared, join(path, "bin")])]
          .filter((part) => entryAt(part)?.isDirectory())
          .map((part) => bind("--ro-bind", part)),
      ]),
      ...this.#settingsMounts,
    ];
  }

  /**
   * Bubblewrap follows links on its way to a mount point, and commands can write in a temporary folder. So the way to
   * each mount there starts with a mount, which no command can replace. Gives those that `mounts` lack.
   */
  waysInto(mounts: readonly Mount[], { homes }: Limits): string[] {
    const taken = new Set(mounts.map(({ path }) => path));
    const entrances = new Set(
      [...taken]
        .flatMap((path) => [path, ...parentsOf(path)])
        .filter((path) => this.#temporary.has(dirname(path)) && homes.closed.includes(dirname(path))),
    );
    for (const path of entrances) {
      const point = join(this.#temporary.get(dirname(path)) as string, basename(path));
      if (entryAt(point)?.isSymbolicLink()) rmSync(point);
    }
    return [...entrances].filter((path) => !taken.has(path));
  }
}
