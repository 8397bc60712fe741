import { serveChat, type Wired, wired } from "../../agents/scripted-models.js";
import { bin } from "../home.js";

export interface Entrant extends Wired {
  /** The arguments that give it one task, and have it exit at the end. */
  readonly args: readonly string[];
  readonly env?: Readonly<Record<string, string>>;
  /** A command that it needs once, in a new home. */
  readonly setUp?: readonly string[];
}

const task = "Append twenty lines to log.txt, one at a time.";
const verdict = '{"verdict":"completed","reason":"The lines are there."}';

export const entrants = {
  /** With its defaults: the sandbox, snapshots, a reviewer and a synced ledger. */
  docket: {
    serve: (play) =>
      serveChat(
        play,
        (command) => ({ name: "shell", input: { command } }),
        ({ model }) => (model === "reviewer" ? verdict : undefined),
      ),
    settings: (baseUrl) => [
      ".docket/docket.yaml",
      JSON.stringify({
        providers: { local: { type: "openai", baseUrl } },
        roles: { medium: "local/worker", reviewer: "local/reviewer" },
      }),
    ],
    setUp: [bin, "ledger", "create"],
    args: ["run", task],
  },
  pi: { ...wired.pi, args: ["--provider", "local", "--model", "scripted", "-p", task], env: { PI_OFFLINE: "1" } },
  /** With analytics on and no network, it would wait 5 s before it exits. */
  codex: { ...wired.codex, args: ["exec", "-c", "analytics.enabled=false", "--sandbox", "workspace-write", task] },
  opencode: { ...wired.opencode, args: ["run", task], env: { OPENCODE_DISABLE_MODELS_FETCH: "1" } },
} satisfies Record<string, Entrant>;
export type Name = keyof typeof entrants;
