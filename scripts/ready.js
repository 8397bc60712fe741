// Installs and builds whatever is out of date. It runs before anything is installed, so it is plain JavaScript.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("..", import.meta.url));

/**
 * Output goes to standard error, since `npm start -- --json …` owns standard output.
 * @param {string} command
 * @param {string[]} args
 */
function run(command, args) {
  const { status, error } = spawnSync(command, args, { cwd: root, stdio: ["ignore", 2, 2] });
  if (status === 0) return;
  console.error(`${command} ${args.join(" ")} failed. ${error?.message ?? ""}`);
  process.exit(1);
}

const lock = readFileSync(`${root}pnpm-lock.yaml`, "utf8");
const installedLock = `${root}node_modules/.installed-lock.yaml`;
if (!existsSync(installedLock) || readFileSync(installedLock, "utf8") !== lock) {
  const flags = [
    "--frozen-lockfile",
    "--loglevel=info",
    "--reporter=append-only",
    "--config.confirmModulesPurge=false",
  ];
  const { installer } = JSON.parse(readFileSync(`${root}scripts/package.json`, "utf8")).config;
  run("npx", ["--yes", "--loglevel=error", installer, "install", ...flags]);
  writeFileSync(installedLock, lock);
}
run(`${root}node_modules/.bin/tsc`, ["--build"]);

/** @param {string} file */
const changedAt = (file) => statSync(`${root}${file}`, { throwIfNoEntry: false })?.mtimeMs ?? 0;
/** @type {{ references: { path: string }[] }} */
const { references } = JSON.parse(readFileSync(`${root}tsconfig.json`, "utf8"));
const dashboardInputs = [
  "node_modules/.installed-lock.yaml",
  "plugins/kit/dist/.tsbuildinfo",
  "plugins/gateway-http/dist/.tsbuildinfo",
];
if (Math.max(...dashboardInputs.map(changedAt)) >= changedAt("plugins/gateway-http/dist/web/LICENSES.txt")) {
  run(process.execPath, ["scripts/dist/package/dashboard.js"]);
}
const inputs = ["node_modules/.installed-lock.yaml", ...references.map(({ path }) => `${path}/dist/.tsbuildinfo`)];
if (Math.max(...inputs.map(changedAt)) >= changedAt("deployment-base/dist/bundle/index.cjs")) {
  run(process.execPath, ["scripts/dist/package/bundle.js"]);
}
