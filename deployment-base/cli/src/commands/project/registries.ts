import { projectSchema } from "../../files/projects.js";
import { publicRegistries } from "../../files/public-registries.js";
import { folderAt } from "./folder.js";

export type Registry = keyof typeof registries;

interface Places {
  readonly variables: readonly string[];
  /** Relative to the user's home. */
  readonly files: readonly string[];
  /** Finds a setting in those files that replaces the usual hosts. */
  readonly replaces: RegExp;
  /** Finds one that adds to them. */
  readonly adds?: RegExp;
}

const npm = {
  variables: ["npm_config_registry", "NPM_CONFIG_REGISTRY"],
  files: [".npmrc"],
  replaces: /^[ \t]*(registry|npmRegistryServer)\b.*/gm,
  adds: /^[ \t]*@[\w.-]+:registry\b.*/gm,
};
const maven = {
  variables: [],
  files: [".m2/settings.xml"],
  replaces: /<mirror>.*?<\/mirror>/gs,
  adds: /<repository>.*?<\/repository>/gs,
};

const registries = {
  npm,
  yarn: {
    ...npm,
    variables: [...npm.variables, "YARN_REGISTRY", "YARN_NPM_REGISTRY_SERVER"],
    files: [".npmrc", ".yarnrc", ".yarnrc.yml"],
  },
  python: {
    variables: ["PIP_INDEX_URL", "UV_INDEX_URL", "UV_DEFAULT_INDEX"],
    files: [".config/pip/pip.conf", ".pip/pip.conf", ".config/uv/uv.toml"],
    replaces: /^[ \t]*index[-_]url\b.*/gm,
    adds: /^[ \t]*(extra[-_]index[-_]url|url)\b.*/gm,
  },
  cargo: {
    variables: [],
    files: [".cargo/config.toml", ".cargo/config"],
    replaces: /^[ \t]*registry\b.*/gm,
    adds: /^[ \t]*index\b.*/gm,
  },
  go: {
    variables: ["GOPROXY"],
    files: [".config/go/env", "Library/Application Support/go/env"],
    replaces: /^GOPROXY=.*/gm,
  },
  maven,
  gradle: {
    variables: [],
    files: [".gradle/init.gradle", ".gradle/init.gradle.kts"],
    replaces: /^[ \t]*(url|maven)\b.*/gm,
  },
} satisfies Record<string, Places>;

/** The hosts of the addresses in a text, without any user or password, and only those that a grant can name. */
function hostsIn(text: string): string[] {
  const origins = new Set(text.match(/https?:\/\/[^\s/"'<>,|]{1,2000}/g));
  const hosts = [...origins].flatMap((origin) => (URL.canParse(origin) ? new URL(origin).host : []));
  return hosts.filter((host) => !host.includes("*") && projectSchema.shape.network.safeParse([host]).success);
}

/** The hosts that a lockfile downloads from. Its links to home pages and sponsors are passed over. */
export const hostsInLockfile = (text: string): string[] =>
  hostsIn((text.match(/(\b(resolved|tarball|registry|source|index-url)\b|^url =|{ url =).{0,2000}/gm) ?? []).join("\n"))
    // Cargo.lock names crates.io by the address of its old index.
    .filter((host) => host !== "github.com" || !text.includes("crates.io-index") || text.includes('"git+'));

/** What the user's own settings say of a registry: its hosts, and the variables that hold credentials for it. */
export function registrySettings(registry: Registry, userHome: string, env: NodeJS.ProcessEnv) {
  const { variables, files, replaces, adds }: Places = registries[registry];
  const usual = publicRegistries[registry];
  const text = files
    .map(folderAt(userHome).read)
    .join("\n")
    .replace(/<!--.*?-->/gs, "");
  const inFiles = (setting: RegExp | undefined) => hostsIn((setting && text.match(setting))?.join("\n") ?? "");
  const inVariables = hostsIn(variables.map((name) => env[name] ?? "").join("\n"));
  const own = [...inVariables, ...inFiles(replaces)];
  // A public registry serves its files from a second host, also when a setting names the first.
  const main = own.length === 0 || own.some((host) => usual.includes(host)) ? [...own, ...usual] : own;
  const secrets = [...text.matchAll(/\$\{(?:env\.)?(\w*(?:TOKEN|PASSWORD|AUTH)\w*)\}/gi)].map(([, name]) => `${name}`);
  return { hosts: [...main, ...inFiles(adds)], usual, secrets };
}
