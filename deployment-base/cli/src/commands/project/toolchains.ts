import type { ProjectService } from "@docket-agent/core";
import * as z from "zod";
import type { Folder } from "./folder.js";
import type { Registry } from "./registries.js";

/**
 * What each toolchain would run in a folder. The folder may be a stranger's, so its files only choose among the
 * commands that are written here: none of their text becomes part of one, and nothing in the folder is run.
 */
export interface Toolchain {
  readonly name: string;
  readonly setup?: string | undefined;
  readonly checks: readonly string[];
  readonly services?: Readonly<Record<string, ProjectService>> | undefined;
  readonly registry?: Registry;
  /** The files that may name other hosts to download from. */
  readonly lockfiles?: readonly string[];
  readonly note?: string;
}

const nodeManagers = [
  { name: "pnpm", lockfiles: ["pnpm-lock.yaml"], setup: "pnpm install --frozen-lockfile" },
  { name: "yarn", lockfiles: ["yarn.lock"], setup: "yarn install --frozen-lockfile" },
  { name: "bun", lockfiles: ["bun.lock", "bun.lockb"], setup: "bun install --frozen-lockfile" },
  // Not `npm ci`, which would delete the user's `node_modules` and install it again for every task.
  { name: "npm", lockfiles: ["package-lock.json", "npm-shrinkwrap.json"], setup: "npm install --no-save" },
] as const;

const withoutLockfile = { npm: " --no-package-lock", pnpm: " --no-lockfile", bun: " --no-save", yarn: "" };

/** Unless `CI` is set, these wait for changes, some of them even with no terminal. */
const watchesByDefault = /\bvitest(?![\w.-]| run\b|.* --run\b)|\b(react-scripts|craco) test\b/;

const manifestSchema = z.object({
  packageManager: z.string().catch(""),
  workspaces: z.unknown().optional(),
  scripts: z.record(z.string(), z.string().catch("")).catch({}),
});

const devServers = [
  [/\bvite(?![\w-]| build)/, 5173],
  [/\b(next|nuxt|nuxi) dev\b|\breact-scripts start\b/, 3000],
  [/\bastro dev\b/, 4321],
  [/\bng serve\b/, 4200],
  [/\bwebpack(-dev-server| serve)\b/, 8080],
] as const;

/** Only a server whose port is known is proposed, since the port tells when it is ready. */
function devServer(manager: string, scripts: Record<string, string>): Toolchain["services"] {
  const name = scripts.dev ? "dev" : "start";
  const script = scripts[name] ?? "";
  const usual = devServers.find(([pattern]) => pattern.test(script))?.[1];
  const named = (usual ? /(?:--port[ =]|\bPORT=| -p )(\d+)\b/ : /(?:--port[ =]|\bPORT=)(\d+)\b/).exec(script)?.[1];
  const port = Number(named ?? usual);
  return port > 0 && port < 65_536 ? { web: { command: `${manager} run ${name}`, port } } : undefined;
}

function node({ has, read }: Folder): Toolchain | undefined {
  if (!has("package.json")) return undefined;
  let manifest: z.output<typeof manifestSchema>;
  try {
    manifest = manifestSchema.parse(JSON.parse(read("package.json")));
  } catch {
    return { name: "npm", checks: [], note: "package.json is not valid JSON, so nothing is proposed from it." };
  }
  const { packageManager, workspaces, scripts } = manifest;
  const manager =
    nodeManagers.find(({ name }) => packageManager.startsWith(`${name}@`)) ??
    nodeManagers.find(({ lockfiles }) => lockfiles.some(has)) ??
    nodeManagers[3];
  const { name, lockfiles } = manager;
  const locked = name === "yarn" && has(".yarnrc.yml") ? "yarn install --immutable" : manager.setup;
  // A lockfile that the setup wrote would be left in the checkout, or committed with the work.
  const unlocked = `${name} install${withoutLockfile[name]}`;
  // A check must be able to pass, must end, and must not mend what it finds.
  const isCheck = (script: string) =>
    scripts[script] && !/no test specified|--(watch|watchAll|fix|write)(?![\w=-])/.test(scripts[script]);
  const run = (script: string) => (script === "test" && name !== "bun" ? `${name} test` : `${name} run ${script}`);
  const once = (script: string) => `${watchesByDefault.test(scripts[script] ?? "") ? "CI=true " : ""}${run(script)}`;
  const ofPackages = [
    name === "pnpm" && /^packages *:/m.test(read("pnpm-workspace.yaml")) && "CI=true pnpm -r test",
    name === "npm" && workspaces !== undefined && "CI=true npm test --workspaces --if-present",
  ].filter((check) => check !== false);
  return {
    name,
    setup: lockfiles.some(has) ? locked : unlocked,
    checks: [
      ...["typecheck", "type-check", "lint", "test"].filter(isCheck).map(once),
      ...(isCheck("test") ? [] : ofPackages),
    ],
    services: devServer(name, scripts),
    registry: name === "yarn" ? "yarn" : "npm",
    lockfiles: [...lockfiles, ".npmrc"],
  };
}

function python({ has, read }: Folder): Toolchain | undefined {
  const requirements = ["requirements.txt", "requirements-dev.txt", "requirements-test.txt"].filter(has);
  const isPackage = has("setup.py") || /^\[(project|build-system|tool\.poetry)\]/m.test(read("pyproject.toml"));
  const venv = [".venv", "venv", "env"].find((name) => has(`${name}/pyvenv.cfg`));
  const hasPytestFile = ["pytest.ini", "conftest.py", "tests/conftest.py"].some(has);
  if (!isPackage && !venv && !hasPytestFile && requirements.length === 0) return undefined;
  const settings = ["pyproject.toml", "setup.cfg", "tox.ini", ...requirements].map(read).join("\n");
  const usesPytest = hasPytestFile || /\bpytest\b/.test(settings) || (venv !== undefined && has(`${venv}/bin/pytest`));
  const test = usesPytest ? "-m pytest" : has("manage.py") ? "manage.py test" : undefined;
  const toolchain = (name: string, setup: string | undefined, interpreter: string): Toolchain => ({
    name,
    setup,
    checks: test ? [`${interpreter} ${test}`] : [],
    registry: "python",
    lockfiles: ["uv.lock", "poetry.lock", ...requirements],
  });
  if (has("uv.lock")) return toolchain("uv", "uv sync --locked", "uv run python");
  if (has("poetry.lock") || /^\[tool\.poetry\]/m.test(settings)) {
    return toolchain("poetry", "poetry install", "poetry run python");
  }
  // Tests that start the project's own programs find them on PATH.
  const activated = (folder: string) => `. ${folder}/bin/activate && python`;
  // The user made this environment, in a way that only they know.
  if (venv) return toolchain("venv", undefined, activated(venv));
  const wanted = [...requirements.map((file) => `-r ${file}`), isPackage && "-e .", usesPytest && "pytest"];
  const setup = `python3 -m venv .venv && .venv/bin/python -m pip install ${wanted.filter(Boolean).join(" ")}`;
  return toolchain("pip", setup, activated(".venv"));
}

/** A plain `cargo test` leaves out a workspace's members if its root is a package too. Default members are a choice. */
const cargoTest = (manifest: string) =>
  /^\s*\[workspace[\].]/m.test(manifest) && !/^\s*default-members/m.test(manifest)
    ? "cargo test --workspace"
    : "cargo test";

function compiled({ has, read }: Folder): (Toolchain | false)[] {
  const [maven, gradle] = [has("mvnw") ? "./mvnw" : "mvn", has("gradlew") ? "./gradlew" : "gradle"];
  const gradleFiles = ["build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts"];
  return [
    has("Cargo.toml") && {
      name: "Cargo",
      setup: "cargo fetch",
      checks: [cargoTest(read("Cargo.toml"))],
      registry: "cargo",
      lockfiles: ["Cargo.lock"],
    },
    has("go.mod") && { name: "Go", setup: "go mod download", checks: ["go test ./..."], registry: "go" },
    has("pom.xml")
      ? { name: "Maven", checks: [`${maven} -B test`], registry: "maven" }
      : gradleFiles.some(has) && { name: "Gradle", checks: [`${gradle} --no-daemon test`], registry: "gradle" },
  ];
}

function make({ read }: Folder): Toolchain | undefined {
  const rules = ["GNUmakefile", "makefile", "Makefile"].map(read).find(Boolean);
  if (!rules) return undefined;
  const target = ["test", "check"].find((name) => new RegExp(`^${name} *:(?!:?=)`, "m").test(rules));
  return { name: "make", checks: [target ? `make ${target}` : "make"] };
}

export function toolchainsIn(folder: Folder): Toolchain[] {
  const found = [node(folder), python(folder), ...compiled(folder)].flatMap((each) => each || []);
  // Beside another toolchain, a Makefile most often runs the same tests.
  const fallback = found.some(({ checks }) => checks.length > 0) ? undefined : make(folder);
  return fallback ? [...found, fallback] : found;
}
