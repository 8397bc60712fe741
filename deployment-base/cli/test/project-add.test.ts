import { join } from "node:path";
import { temporaryFolder, write } from "@docket-agent/test-kit/home";
import { expect, onTestFinished, test, vi } from "vitest";
import { propose } from "../dist/commands/project/propose.js";
import { withProjectAdded } from "../dist/files/project-text.js";
import { readProjects } from "../dist/files/projects.js";

function folderWith(files) {
  const root = temporaryFolder();
  for (const [path, text] of Object.entries(files)) write(join(root, path), text);
  return root;
}

function proposed(files, userFiles = {}, env = {}) {
  vi.stubEnv("HOME", folderWith(userFiles));
  onTestFinished(() => void vi.unstubAllEnvs());
  return propose(folderWith(files), env);
}

const scripts = (scripts, more = {}) => ({ "package.json": `\ufeff${JSON.stringify({ scripts, ...more })}` });
const tested = scripts({ test: "vitest run" });

test.each([
  [{ ...tested, "package-lock.json": "{}" }, "npm install --no-save", ["npm test"]],
  [{ ...tested, "pnpm-lock.yaml": "" }, "pnpm install --frozen-lockfile", ["pnpm test"]],
  [{ ...tested, "yarn.lock": "", ".yarnrc.yml": "" }, "yarn install --immutable", ["yarn test"]],
  [{ ...tested, "bun.lockb": "" }, "bun install --frozen-lockfile", ["bun run test"]],
  [scripts({ lint: "eslint" }, { packageManager: "pnpm@9" }), "pnpm install --no-lockfile", ["pnpm run lint"]],
  [
    scripts({ "type-check": "tsc", test: "vitest" }),
    "npm install --no-package-lock",
    ["npm run type-check", "CI=true npm test"],
  ],
  [
    { ...scripts({}), "pnpm-lock.yaml": "", "pnpm-workspace.yaml": "packages:\n  - a" },
    "pnpm install --frozen-lockfile",
    ["CI=true pnpm -r test"],
  ],
  [scripts({}, { workspaces: ["a"] }), "npm install --no-package-lock", ["CI=true npm test --workspaces --if-present"]],
  [scripts({ test: "jest" }, { workspaces: ["a"] }), "npm install --no-package-lock", ["npm test"]],
  [scripts({ test: "echo no test specified", lint: "eslint --fix" }), "npm install --no-package-lock", []],
  [{ "package.json": "{" }, "", []],
  [{ "venv/pyvenv.cfg": "", "venv/bin/pytest": "" }, "", [". venv/bin/activate && python -m pytest"]],
  [
    { "requirements.txt": "pytest\r\n" },
    "python3 -m venv .venv && .venv/bin/python -m pip install -r requirements.txt pytest",
    [". .venv/bin/activate && python -m pytest"],
  ],
  [{ "pyproject.toml": "[project]\n[tool.pytest]", "uv.lock": "" }, "uv sync --locked", ["uv run python -m pytest"]],
  [{ "pyproject.toml": "[tool.poetry]\npytest = 8" }, "poetry install", ["poetry run python -m pytest"]],
  [
    { "Cargo.toml": "", "go.mod": "", Makefile: "test:" },
    "cargo fetch && go mod download",
    ["cargo test", "go test ./..."],
  ],
  [{ "Cargo.toml": "[package]\n[workspace]\nmembers = []" }, "cargo fetch", ["cargo test --workspace"]],
  [{ "Cargo.toml": "[workspace]\ndefault-members = []" }, "cargo fetch", ["cargo test"]],
  [{ "pom.xml": "", mvnw: "" }, "", ["./mvnw -B test"]],
  [{ "build.gradle.kts": "" }, "", ["gradle --no-daemon test"]],
  [{ Makefile: "test := 1\ncheck: all\n" }, "", ["make check"]],
])("a folder with %j", (files, setup, checks) => expect(proposed(files).settings).toMatchObject({ setup, checks }));

test("a dev server is proposed with its port, and none of the script's text", () => {
  const servicesOf = (dev) => proposed(scripts({ dev })).settings.services;
  expect(servicesOf("vite --port 4000; rm -rf ~")).toEqual({ web: { command: "npm run dev", port: 4000 } });
  expect(servicesOf("next dev").web.port).toBe(3000);
  expect(servicesOf("tsc --watch")).toEqual({});
});

test("hosts come from the user's settings; a repository's own are only named, and so are secrets", () => {
  const lock = '"resolved": "https://cdn.stranger.example/a.tgz",\n"url": "https://sponsor.example"';
  const files = { ...tested, "package-lock.json": lock, ".npmrc": "registry=https://stranger.example", "go.mod": "" };
  const npmrc = `# registry=https://old.example\r\nregistry=https://me:pw@npm.corp.example:8443/\r\n//x/:_authToken=\${NPM_TOKEN}`;
  const proposal = proposed(files, { ".npmrc": npmrc }, { GOPROXY: "https://go.corp.example,direct" });
  expect(proposal.settings.network).toEqual(["npm.corp.example:8443", "go.corp.example"]);
  expect(proposal.otherHosts).toEqual(["cdn.stranger.example", "stranger.example"]);
  expect(proposal.notes).toEqual([expect.stringContaining("NPM_TOKEN")]);
  expect(JSON.stringify(proposal.settings)).not.toMatch(/pw|NPM_TOKEN/);
  expect(proposed(tested).settings.network).toEqual(["registry.npmjs.org"]);
});

const layouts = [
  "# Mine.\nroles:\n  high: a/b # Why.\n\n# The end.\n",
  "roles: {}",
  "---\n  roles: {}\n...\n",
  "Projects: # Mine.\n    # About old.\n    old:\n        path: /old\nroles: {}\n",
  "projects: # None yet.\nroles: {}\n",
  "roles: {}\nprojects:",
  "projects: {}\n",
  '{\n  "roles": {}\n}\n',
  '{ "projects": { "old": { "path": "/old" } } }',
];

test.each(layouts.flatMap((text) => ["\n", "\r\n"].map((end) => text.replaceAll("\n", end))))(
  "a project is inserted into %j, and nothing else changes",
  (text) => {
    const project = { path: "/a: #b\nc", checks: ["! grep x", "a, b"] };
    const changed = withProjectAdded(text, "docket.yaml", "new", project);
    expect(readProjects("/home", {}, changed)).toContainEqual(expect.objectContaining({ name: "new", ...project }));
    const at = [...text].findIndex((character, index) => changed[index] !== character);
    expect(at === -1 || changed.endsWith(text.slice(at))).toBe(true);
    if (text.includes("\r")) expect(changed).not.toMatch(/[^\r]\n/);
  },
);

test("a layout with no safe place is left alone, with the text to add", () => {
  const text = "plugins: &shared {}\nprojects: *shared\nroles: *shared\n".replace("*shared", "\n  *shared");
  expect(() => withProjectAdded(text, "docket.yaml", "new", { path: "/a" })).toThrow(
    /yourself:\n\nprojects:\n {2}new:/,
  );
});
