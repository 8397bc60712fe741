import { existsSync } from "node:fs";
import { basename, delimiter, dirname, isAbsolute, join, resolve } from "node:path";
import { entriesOf, isWithin } from "@docket-agent/kit/paths";
import type { Environment } from "../environment.js";
import { fileText, realPath, words } from "../paths.js";

/** What builds need from a home: toolchains, their caches, and git's settings. */
const inHome = words(`
  .cache .local/bin .local/lib .local/include .nix-profile .local/state/nix Library/Caches Library/pnpm Library/Python
  .gitconfig .config/git .tool-versions
  .asdf .config/mise .local/share/mise .local/state/mise .proto .pixi .linuxbrew
  .npm .nvm .fnm .volta .n .nodenv .bun .deno .yarn .pnpm-store .node-gyp .npm-global
  .local/share/fnm .local/state/fnm_multishells .local/share/pnpm
  .pyenv .rye .virtualenvs .local/pipx .local/share/pipx .local/share/uv .local/share/virtualenvs .local/share/pypoetry
  .conda/envs .conda/pkgs anaconda3 miniconda3 miniforge3 mambaforge micromamba .local/share/mamba
  .cargo .rustup go/bin go/pkg sdk .config/go .m2 .gradle .sdkman .jdks .jenv .ivy2 .sbt .konan Android/Sdk
  .rbenv .rvm .rubies .gem .local/share/gem .dotnet .nuget/packages .ghcup .cabal .stack .opam .mix .hex/packages
  .pub-cache .julia .swiftpm .composer .config/composer/vendor .conan2/p
`);

/** Variables that move one of those, or name a file that programs need in order to start. */
const variables = words(`
  XDG_CACHE_HOME GIT_CONFIG_GLOBAL ASDF_DATA_DIR MISE_DATA_DIR NVM_DIR FNM_DIR VOLTA_HOME PNPM_HOME COREPACK_HOME
  PYENV_ROOT VIRTUAL_ENV CONDA_PREFIX UV_CACHE_DIR UV_PYTHON_INSTALL_DIR CARGO_HOME RUSTUP_HOME GOROOT GOMODCACHE
  JAVA_HOME M2_HOME MAVEN_HOME GRADLE_USER_HOME ANDROID_HOME DOTNET_ROOT GEM_HOME PLAYWRIGHT_BROWSERS_PATH
  SSL_CERT_FILE SSL_CERT_DIR NODE_EXTRA_CA_CERTS REQUESTS_CA_BUNDLE CURL_CA_BUNDLE GIT_SSL_CAINFO PIP_CERT
  CARGO_HTTP_CAINFO npm_config_cafile PIP_FIND_LINKS
`);

/** Variables that list where libraries are installed. */
const searchPaths = words(`
  PYTHONPATH NODE_PATH CLASSPATH GEM_PATH BUNDLE_PATH PERL5LIB R_LIBS LD_LIBRARY_PATH LIBRARY_PATH CPATH PKG_CONFIG_PATH
  CMAKE_PREFIX_PATH
`);

const holds = (folder: string, ...names: string[]) => names.some((name) => existsSync(join(folder, name)));
const isProject = (folder: string) => holds(folder, ".git", ".env");

/** A program needs what was installed with it. A project is no installation, and nor is a folder such as Downloads. */
function installationOf(folder: string, home: string): string[] {
  const packages = /^.*?\/node_modules(?=\/)/.exec(`${folder}/`)?.[0];
  if (packages) return [packages];
  const root = /^(s?bin|shims)$/.test(basename(folder)) ? dirname(folder) : folder;
  if (basename(root) === ".local" || isProject(root)) return [];
  if (holds(root, "lib", "libexec", "share", "versions")) return [root];
  const isGeneral =
    root !== folder || dirname(root) === home || entriesOf(root).some(({ name }) => isProject(join(root, name)));
  return isGeneral ? [] : [root];
}

/** The files that git's settings name, such as the one with an address for work. */
function gitFiles(settings: string, home: string, depth = 0): string[] {
  if (depth > 2) return [];
  const named = (fileText(settings) ?? "").matchAll(
    /^\s*(?:path|excludesfile|attributesfile|template) *= *"?([^"#;\r\n]+)/gim,
  );
  const files = Array.from(named, ([, path = ""]) => resolve(dirname(settings), path.trim().replace(/^~(?=\/)/, home)));
  return files.flatMap((file) => [file, ...gitFiles(file, home, depth + 1)]);
}

/** The first word of each command in a line, after any variables that it sets. */
const programsIn = (line: string) =>
  line.split(/[;&|\n()`]+/).flatMap((command) => {
    const parts = command.match(/("[^"]*"|'[^']*'|\S)+/g) ?? [];
    return parts.find((word) => !/^(\w+=|(!|env|exec|time|if|then|do)$)/.test(word))?.replace(/["']/g, "") ?? [];
  });

/** The paths that builds and checks need. They may not exist, and may be or pass through symlinks. */
export function toolchainPaths(home: string, workspace: string, checks: readonly string[], env: Environment): string[] {
  const onPath = (env.PATH ?? "").split(delimiter).filter((folder) => isAbsolute(folder));
  const programs = checks.flatMap(programsIn).flatMap((name) => {
    const places = name.includes("/") ? [name.replace(/^(~|\$HOME)(?=\/)/, home)] : onPath.map((at) => join(at, name));
    return places.map((place) => resolve(workspace, place)).find(existsSync) ?? [];
  });
  // A worker can put a symlink in the workspace, so one that is there opens nothing.
  const installed = programs.filter((path) => !path.startsWith(`${workspace}/`));
  const files = [...installed, ...installed.map(realPath), process.execPath];
  const folders = onPath.filter((folder) => !isWithin(folder, workspace));
  return [
    ...inHome.map((name) => join(home, name)),
    ...variables.flatMap((name) => env[name] ?? []).filter((path) => isAbsolute(path) && !isWithin(path, workspace)),
    ...searchPaths
      .flatMap((name) => env[name]?.replaceAll("/*", "").split(delimiter) ?? [])
      .filter((path) => isAbsolute(path) && !isWithin(path, workspace) && !isProject(path)),
    ...[".gitconfig", ".config/git/config"].flatMap((name) => gitFiles(join(home, name), home)),
    // The first three may be links to a larger disk.
    ...words("/opt /usr/local /nix /run/current-system /run/opengl-driver"),
    ...folders,
    ...files,
    ...[...folders, ...files.map((file) => dirname(file))]
      .filter((folder) => !/^\/(usr|s?bin)(\/|$)/.test(folder))
      .flatMap((folder) => installationOf(folder, home)),
  ];
}
