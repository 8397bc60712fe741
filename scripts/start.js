// `npm start -- <arguments>` is the docket command. With no arguments it runs the demo.
import { fileURLToPath } from "node:url";

const { env } = process;
const root = fileURLToPath(new URL("..", import.meta.url)).slice(0, -1);
process.chdir(env.INIT_CWD ?? ".");
env.DOCKET_CHECKOUT = root;

// What npm set for this checkout must not reach the commands that a task runs in another project.
for (const name of Object.keys(env)) if (/^(npm_|INIT_CWD$)/.test(name)) delete env[name];
env.PATH = (env.PATH ?? "")
  .split(":")
  .filter((folder) => folder !== `${root}/node_modules/.bin`)
  .join(":");

if (process.argv.length === 2) process.argv.push("demo");
await import(new URL("../deployment-base/bin/docket.js", import.meta.url).href);
