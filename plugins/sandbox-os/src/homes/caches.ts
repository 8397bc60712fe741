import { isAbsolute, join } from "node:path";
import { type Environment, pathsNamedBy } from "../environment.js";
import { entryAt, realPath, userHome, words } from "../paths.js";

/** These are there for a command even if the user has none yet. */
const common = words(".cache .npm .local/share/pnpm/store .cargo go/pkg .m2 .gradle");

const others = words(`
  .yarn/berry .pnpm-store .bun/install .node-gyp .ivy2 .sbt .konan .nuget/packages .dotnet .gem .pub-cache .hex/packages
  .composer .cabal/packages .stack .conan2/p .conda/pkgs .julia .swiftpm
`);

/** Variables that move a cache, and the cache's place in the folder that each names. */
const variables = words(`
  XDG_CACHE_HOME npm_config_cache NPM_CONFIG_CACHE npm_config_store_dir YARN_CACHE_FOLDER COREPACK_HOME PNPM_HOME/store
  XDG_DATA_HOME/pnpm/store PIP_CACHE_DIR UV_CACHE_DIR POETRY_CACHE_DIR CARGO_HOME CARGO_TARGET_DIR GOCACHE GOMODCACHE
  GOPATH/pkg GRADLE_USER_HOME NUGET_PACKAGES CCACHE_DIR
`);

/** The real paths of the user's caches, some of which do not exist. `named` are those that settings files name. */
export function cachePaths(env: Environment, named: readonly string[]): string[] {
  const home = userHome();
  const usual = [...common.map((name) => join(home, name)), ...others.map((name) => join(home, name)).filter(entryAt)];
  return [...usual, ...pathsNamedBy(variables, env), ...named].filter((path) => isAbsolute(path)).map(realPath);
}

/** A pattern for a cache's path, and one for the commands and project files that are a sign of its use. */
const signs: readonly (readonly [RegExp, RegExp])[] = [
  [/\/(\.npm|\.?node-gyp|node|corepack)(\/|$)/, /\b(npm|npx|package\.json)\b/],
  [/pnpm/, /\bpnpm\b/],
  [/yarn/i, /\byarn\b/],
  [/\/\.bun\//, /\bbunx?\b/],
  [/\/pip(\/|$)/, /\b(pip3?|tox|nox|requirements\S*\.txt)\b/],
  [/\/uv(\/|$)/, /\buvx?\b/],
  [/poetry/, /\bpoetry\b/],
  [/cargo/, /\bcargo\b/i],
  [/\/go(-build)?\//, /\bgo(\.mod|\.work)?\b/],
  [/\/\.m2\//, /\b(mvnw?|pom\.xml)\b/],
  [/gradle/, /\bgradlew?\b/],
];

/** Whether a task that `clues` describe is likely to write in this part of a cache. */
export const isLikelyUsed = (path: string, clues: string): boolean =>
  signs.some(([cache, sign]) => cache.test(`${path}/`) && sign.test(clues));
