import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { codedError } from "@docket-agent/core/errors";
import { roles as allRoles, suggest } from "@docket-agent/core/host";

interface Preset {
  readonly title: string;
  /** The program that people know it by. */
  readonly program: string;
  readonly command: readonly [string, ...string[]];
  /** The package that has the command. */
  readonly from: string;
  readonly network: readonly string[];
  readonly login: readonly string[];
  readonly settings: readonly string[];
  readonly env: Readonly<Record<string, string>>;
  /** Passed on where they are set. */
  readonly keys: readonly string[];
}

const presets: Readonly<Record<string, Preset>> = {
  claude: {
    title: "Claude Code",
    program: "claude",
    command: ["claude-agent-acp"],
    from: "@agentclientprotocol/claude-agent-acp",
    network: ["api.anthropic.com", "claude.ai", "platform.claude.com"],
    login: [".claude/.credentials.json"],
    settings: [],
    env: { CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1" },
    keys: ["ANTHROPIC_API_KEY", "CLAUDE_CODE_OAUTH_TOKEN"],
  },
  codex: {
    title: "Codex",
    program: "codex",
    command: ["codex-acp"],
    from: "@agentclientprotocol/codex-acp",
    network: ["api.openai.com", "chatgpt.com", "auth.openai.com"],
    login: [".codex/auth.json"],
    settings: [".codex/config.toml"],
    // Docket's sandbox takes the place of its own.
    env: { INITIAL_AGENT_MODE: "agent-full-access", NO_BROWSER: "1" },
    keys: ["OPENAI_API_KEY"],
  },
  opencode: {
    title: "OpenCode",
    program: "opencode",
    command: ["opencode", "acp"],
    from: "opencode-ai",
    network: ["opencode.ai", "models.dev"],
    login: [".local/share/opencode/auth.json"],
    settings: [".config/opencode/opencode.json", ".config/opencode/opencode.jsonc"],
    env: { OPENCODE_DISABLE_AUTOUPDATE: "1", OPENCODE_CONFIG_CONTENT: '{"permission":"ask"}' },
    keys: [],
  },
  gemini: {
    title: "Gemini CLI",
    program: "gemini",
    command: ["gemini", "--acp"],
    from: "@google/gemini-cli",
    network: ["cloudcode-pa.googleapis.com", "generativelanguage.googleapis.com", "oauth2.googleapis.com"],
    login: [".gemini/oauth_creds.json"],
    settings: [".gemini/settings.json"],
    env: {},
    keys: ["GEMINI_API_KEY"],
  },
};

const isOnPath = (program: string, { PATH = "" }: NodeJS.ProcessEnv) =>
  PATH.split(delimiter).some((folder) => folder && existsSync(join(folder, program)));

/** The agents on this machine that there is a preset for. */
export const installedAgents = (env: NodeJS.ProcessEnv): { name: string; title: string }[] =>
  Object.entries(presets)
    .filter(([, { program, command }]) => isOnPath(program, env) || isOnPath(command[0], env))
    .map(([name, { title }]) => ({ name, title }));

/** A config in which one agent has every role, and what the user has yet to do for it. */
export function configForAgent(given: string, env: NodeJS.ProcessEnv): { text: string; advice: string[] } {
  const name = given.trim().toLowerCase();
  const preset = Object.hasOwn(presets, name) ? presets[name] : undefined;
  if (!preset) throw codedError("usage", `There is no preset for "${given}". ${suggest(name, Object.keys(presets))}`);
  const { title, command, from, network, login, settings, keys } = preset;
  const list = (items: readonly string[]) => `[${items.map((item) => JSON.stringify(item)).join(", ")}]`;
  const passed = keys.filter((key) => env[key]).map((key) => [key, `\${${key}}`]);
  const variables = [...Object.entries(preset.env), ...passed].map(
    ([key, value]) => `\n          ${key}: ${JSON.stringify(value)}`,
  );
  const roles = allRoles.map((role) => `  ${role}: { agent: ${name} }`);
  const text = `# Docket's config. ${title} plans, works and reviews, each time in a session of its own.
roles:
${roles.join("\n")}

plugins:
  worker-acp:
    agents:
      ${name}:
        command: ${list(command)}
        network: ${list(network)} # all that it may reach
        login: ${list(login.map((file) => `~/${file}`))} # its commands can read these
        settings: ${list(settings.map((file) => `~/${file}`))}
        env:${variables.join("") || " {}"}
`;
  const advice = [
    !isOnPath(command[0], env) && `Docket needs the program ${command[0]}. Install it with: npm install -g ${from}`,
    name === "opencode" && "Add the host of the provider that OpenCode uses to its network.",
    `${title} also judges its own work. Another agent or model would be a better reviewer.`,
  ];
  return { text, advice: advice.filter((line) => typeof line === "string") };
}
