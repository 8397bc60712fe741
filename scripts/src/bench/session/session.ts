import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import type { Play } from "../../agents/scripted-models.js";
import { timed } from "../figures.js";
import type { Entrant } from "./entrants.js";

const lines = Array.from({ length: 20 }, (_, at) => `line-${at}-end`);

const play: Play = (conversation) => {
  const next = lines.find((line) => !conversation.includes(line));
  return next ? { command: `echo ${next} >> log.txt` } : { text: "The lines are there.\nSTEP-STATUS: complete" };
};

export interface Measured {
  readonly ms: number;
  /** Of its largest process. */
  readonly peakMegabytes: number;
  readonly firstRequestBytes: number;
  readonly allRequestsBytes: number;
}

/** Gives the entrant a new home and a model. Each `run` is one session in the workspace, from start to exit. */
export async function openSessions(program: string, entrant: Entrant, workspace: string) {
  const home = mkdtempSync(join(homedir(), "home-"));
  const model = await entrant.serve(play);
  const [name, settings] = entrant.settings(model.url);
  mkdirSync(dirname(join(home, name)), { recursive: true, mode: 0o700 });
  writeFileSync(join(home, name), settings);
  const [log, peak] = [join(workspace, "log.txt"), join(home, "peak")];

  async function command(...words: readonly string[]): Promise<void> {
    const child = spawn("time", ["--format=%M", `--output=${peak}`, ...words], {
      cwd: workspace,
      env: { PATH: process.env.PATH, HOME: home, PWD: workspace, ...entrant.env },
      stdio: ["ignore", "pipe", "pipe"],
    });
    const [[code], ...output] = await Promise.all([once(child, "exit"), text(child.stdout), text(child.stderr)]);
    if (code !== 0) throw new Error(`${words[0]} exited with ${code}:\n${output.join("\n")}`);
  }

  async function run(): Promise<Measured> {
    writeFileSync(log, "");
    const earlier = model.sizes().length;
    const ms = await timed(() => command(program, ...entrant.args));
    if (readFileSync(log, "utf8") !== `${lines.join("\n")}\n`) throw new Error(`${program} did not write the lines.`);
    const sizes = model.sizes().slice(earlier);
    return {
      ms,
      peakMegabytes: Number(readFileSync(peak, "utf8")) / 1024,
      firstRequestBytes: sizes[0] ?? 0,
      allRequestsBytes: sizes.reduce((sum, size) => sum + size, 0),
    };
  }

  if (entrant.setUp) await command(...entrant.setUp);
  return { run, close: model.close };
}
