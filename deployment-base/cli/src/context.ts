import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { pathFrom, withHome } from "@docket-agent/kit/paths";
import { shellWord } from "@docket-agent/kit/text";
import type { Distribution } from "./distribution.js";
import { asJson, harmless } from "./render/text.js";

export interface GlobalOptions {
  readonly home?: string | undefined;
  readonly json?: boolean | undefined;
  readonly plugin?: readonly string[] | undefined;
}

/** One run of the command: where it is, and how it speaks. */
export interface Context {
  readonly distribution: Distribution;
  readonly home: string;
  /** The caller's folder. */
  readonly cwd: string;
  readonly env: NodeJS.ProcessEnv;
  readonly json: boolean;
  /** The folders that `--plugin` named. */
  readonly devPlugins: readonly string[];
  /** Whether a person is at a terminal, to answer a question. */
  canAsk(): boolean;
  /** Prints the command's one result on standard output. */
  print(value: unknown, text: () => string): void;
  /** Prints the next part of a result that may not fit in memory, and waits for a slow reader. */
  printPart(text: string): Promise<void>;
  /** Tells the person something, on standard error. */
  say(text: string): void;
  /** A `docket …` command as this caller would have to type it. */
  command(line: string): string;
  /** The same, to be typed in another folder, where `npm start` would be another project's. */
  commandElsewhere(line: string): string;
}

/** npm runs a script in its package's folder. `INIT_CWD` is stale once something else has changed folder since. */
function callersFolder(env: NodeJS.ProcessEnv): string {
  const movedSince = env.npm_package_json !== undefined && dirname(env.npm_package_json) !== process.cwd();
  return env.INIT_CWD && !movedSince ? env.INIT_CWD : process.cwd();
}

function defaultHome(): string {
  try {
    return join(homedir(), ".docket");
  } catch {
    // Core's `codedError` is not imported, since `--help` loads this file.
    const message = "This user has no home folder. Name Docket's home with --home or DOCKET_HOME.";
    throw Object.assign(new Error(message), { code: "usage" });
  }
}

export function createContext(
  distribution: Distribution,
  { home: given, json = false, plugin = [] }: GlobalOptions,
  env = process.env,
): Context {
  const cwd = callersFolder(env);
  const home = resolve(cwd, withHome(given || env.DOCKET_HOME || defaultHome()));
  const checkout = env.DOCKET_CHECKOUT;
  const anywhere = checkout ? `npm --prefix ${shellWord(checkout)} start --` : "docket";
  const inHome = given ? ` --home ${shellWord(home)}` : "";
  const devPlugins = plugin.map((path) => pathFrom(cwd, path));
  const loading = devPlugins.map((folder) => ` --plugin ${shellWord(folder)}`).join("");
  const spelled = (start: string) => (line: string) =>
    line.replace(/^docket/, () => start + inHome) + (/^docket (continue|resume|serve)\b/.test(line) ? loading : "");
  return {
    distribution,
    home,
    cwd,
    env,
    json,
    devPlugins,
    canAsk: () => !json && Boolean(process.stdin.isTTY && process.stderr.isTTY),
    print: (value, text) => void process.stdout.write(`${json ? asJson(value) : harmless(text())}\n`),
    printPart: (text) => new Promise((written) => process.stdout.write(harmless(text), () => written())),
    say: (text) => void process.stderr.write(`${harmless(text)}\n`),
    command: spelled(cwd === checkout ? "npm start --" : anywhere),
    commandElsewhere: spelled(anywhere),
  };
}
