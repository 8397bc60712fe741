import type { Family } from "../commands/programs.js";

const named = (names: string) => new RegExp(`(^|/)(${names.trim().split(/\s+/).join("|")})$`);

/** Modules that Python's runners load. A file of such a name in the workspace is loaded in their place. */
const pythonModules =
  `pytest _pytest py pluggy iniconfig packaging pygments coverage hypothesis nose2 tox unittest doctest
  sitecustomize usercustomize abc argparse ast asyncio atexit base64 bdb bisect bz2 calendar cmd code codeop collections
  configparser contextlib contextvars copy copyreg csv dataclasses datetime decimal difflib dis email enum fnmatch fractions
  functools getopt getpass gettext glob hashlib heapq importlib inspect ipaddress json keyword linecache locale logging lzma
  numbers opcode operator pathlib pdb pickle pkgutil platform pprint queue quopri random re reprlib runpy selectors shlex
  shutil signal socket string struct subprocess sysconfig tempfile textwrap threading token tokenize tomli tomllib traceback
  types typing urllib uuid warnings weakref xml zipfile`.split(/\s+/);

/** The files that set a runner up, whether or not the project had them before. */
const settings: Record<Family, RegExp> = {
  npm: named(String.raw`\.npmrc \.yarnrc(\.yml)? \.yarn/(releases|plugins)/.* \.pnpmfile\.cjs \.pnp\..* bunfig\.toml
    pnpm-workspace\.yaml turbo\.json nx\.json lerna\.json moon\.yml \.c8rc.* \.nycrc.* (c8|nyc)\.config\..* \.nvmrc \.node-version`),
  make: named(String.raw`(GNUm|m|M)akefile .*\.mk`),
  javascript: named(String.raw`(jest|vitest|vite|ava|karma|playwright|cypress|babel)\.(config|conf|workspace|setup)\b.*
    \.mocharc.* mocha\.opts \.taprc \.babelrc.* \.swcrc jasmine\.json setupTests\..* node\.config\.json \.env\.test`),
  python:
    named(String.raw`\.?pytest\.(ini|toml) tox\.(ini|toml) noxfile\.py \.coveragerc (unittest|nose2)\.cfg pyvenv\.cfg
    \.python-version settings/(test|testing|ci)\.py .*\.dist-info/entry_points\.txt`),
  rust: named(
    String.raw`\.cargo/config(\.toml)? rust-toolchain(\.toml)? \.config/nextest\.toml Makefile\.toml xtask/.*`,
  ),
  go: named(String.raw`go\.work go\.env`),
  java: named(String.raw`\.mvn/.* mvnw gradlew gradle/wrapper/.* gradle\.properties settings\.gradle(\.kts)? buildSrc/.*
    junit-platform\.properties testng\.xml META-INF/services/org\.(junit|testng).* (java|kotlin)/(org/)?(junit|testng|hamcrest|assertj)/.*\.(java|class)`),
  other: named(String.raw`\.rspec Rakefile phpunit\.xml(\.dist)? CMakeLists\.txt .*\.cmake meson\.build [jJ]ustfile
    Taskfile\.ya?ml deno\.jsonc? \.tool-versions`),
  lint: named(String.raw`[jt]sconfig.*\.json (eslint|prettier|stylelint|xo)\.config\..* \.(eslint|prettier|stylelint)(rc.*|ignore)
    \.oxlintrc.* eslint-suppressions\.json biome\.jsonc? \.markdownlint.* \.?ruff\.toml \.?mypy\.ini pyrightconfig\.json \.flake8 \.?pylintrc \.isort\.cfg
    \.golangci\..* staticcheck\.conf \.?(clippy|rustfmt)\.toml \.shellcheckrc \.editorconfig \.gitignore \.ignore`),
};

export const isSetting = (path: string, families: Iterable<Family>): boolean =>
  [...families].some((family) => settings[family].test(path));

/** Whether Python would load this file in place of a runner's module, were it started in one of these folders. */
export function shadowsPython(path: string, folders: readonly string[]): boolean {
  return folders.some((folder) => {
    const prefix = folder === "." ? "" : `${folder}/`;
    const [, name = ""] = /^(\w+)(\.pyc?|\..*so|\/__(init|main)__\.pyc?)$/.exec(path.slice(prefix.length)) ?? [];
    return path.startsWith(prefix) && pythonModules.includes(name);
  });
}

/** What makes a conftest.py a part of the runner, and not only a file of fixtures. */
export const pytestHook = /\bpytest_\w+|\bcollect_ignore|\bautouse\b/;
