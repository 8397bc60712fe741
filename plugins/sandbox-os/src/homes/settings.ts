import { isAbsolute, join } from "node:path";
import type { Environment } from "../environment.js";
import { fileText, inRealFolder, realPath, userHome } from "../paths.js";

/*
 * A package manager's settings name the user's mirror and certificates, which a build needs, beside passwords, which it
 * must not see, and a proxy, which it cannot reach. So a command gets a copy without those, and with its own proxy.
 */

export interface SettingsFile {
  /** Its folder's links are resolved. It may be a link itself. */
  readonly path: string;
  readonly text: string;
}

export interface Settings {
  readonly files: readonly SettingsFile[];
  /** The caches that they move. */
  readonly caches: readonly string[];
  /** The certificate files that they name. */
  readonly certificates: readonly string[];
  /** pnpm starts a store in the project if it cannot link from its own, and then refuses the installed packages. */
  readonly pnpmStore: string;
}

const secretName = /auth|token|pass(word|wd|phrase)?\b|pwd|secret|credential|key|user(name)?\b|email|otp|proxy/i;
const keyShaped = /(?=[a-z_]*\d)(?=[\d_]*[a-z])\w{20,}/i;
/** A value can hold settings of its own, as an inline table or a list of options does. */
const holdsSecret = (value: string) =>
  keyShaped.test(value) || (value.match(/[\w.-]+(?="?\s*=)/g) ?? []).some((name) => secretName.test(name));
const withoutSignIn = (text: string) => text.replace(/(?<=:\/\/)[^/\s"'<]*@/g, "");

/** For files of `name = value` lines, in sections or not. A line that is no setting is left out. */
function cleanLines(text: string, env: Environment): string {
  let isInSecret = false;
  const kept = text.split(/\r?\n/).flatMap((given) => {
    const line = withoutSignIn(given.replace(/^\uFEFF/, "").replace(/(^|\s)[#;].*/, ""));
    if (/^\s*\[.*\]\s*$/.test(line)) isInSecret = false;
    const [, name, value = ""] = /^\s*("[^"]+"(?= )|[^\s=]+(?=\s*=)|[\w.-]+(?=:\s|:$| "))[\s=:]*(.*)$/.exec(line) ?? [];
    if (name === undefined) return isInSecret || holdsSecret(line) || !/^[\s[\]]/.test(line) ? [] : line;
    // A reference to a variable is no secret, and works once the task is granted that variable.
    const variable = /^"?\$\{(\w+)\}"?$/.exec(value.trim())?.[1];
    const isSecret = secretName.test(name.replace(/^.*\/:|goproxy/i, "")) || holdsSecret(value);
    isInSecret = variable ? env[variable] === undefined : isSecret;
    return isInSecret ? [] : line;
  });
  return `${kept.join("\n")}\n`;
}

/** Maven follows no proxy variable. */
function cleanMaven(text: string, proxy: URL | undefined): string {
  const kept = withoutSignIn(text)
    .replace(/<!--.*?-->/gs, "")
    .replace(/<(servers|proxies)\b[^>]*?(\/>|>.*?<\/\1\s*>)/gs, "")
    .replace(/<([\w.-]+)>(<!\[CDATA\[.*?\]\]>|[^<]*)<\/\1>/gs, (whole, name, value) =>
      secretName.test(name) || holdsSecret(value) ? "" : whole,
    );
  const entries = (proxy ? ["http", "https"] : []).map(
    (protocol) =>
      `<proxy><id>${protocol}</id><protocol>${protocol}</protocol><host>${proxy?.hostname}</host><port>${proxy?.port}</port><nonProxyHosts>localhost|127.*</nonProxyHosts></proxy>`,
  );
  const end = `<proxies>${entries.join("")}</proxies></settings>`;
  return /<\/settings\s*>/.test(kept) ? kept.replace(/<\/settings\s*>/, end) : `<settings>${end}`;
}

/** Nor does Gradle. */
const gradleProxy = ({ hostname, port }: URL) =>
  ["http", "https"].map((each) => `systemProp.${each}.proxyHost=${hostname}\nsystemProp.${each}.proxyPort=${port}\n`);

function placesOf(env: Environment) {
  const home = userHome();
  const config = env.XDG_CONFIG_HOME || join(home, ".config");
  const cargo = env.CARGO_HOME || join(home, ".cargo");
  return {
    maven: join(home, ".m2/settings.xml"),
    mavenSecurity: join(home, ".m2/settings-security.xml"),
    gradle: join(env.GRADLE_USER_HOME || join(home, ".gradle"), "gradle.properties"),
    pnpm: join(config, "pnpm/rc"),
    plain: [
      env.NPM_CONFIG_USERCONFIG || env.npm_config_userconfig || join(home, ".npmrc"),
      ...[".yarnrc", ".yarnrc.yml", ".pip/pip.conf"].map((name) => join(home, name)),
      ...["pip/pip.conf", "uv/uv.toml", "go/env"].map((name) => join(config, name)),
      ...["config.toml", "config"].map((name) => join(cargo, name)),
      ...[env.PIP_CONFIG_FILE, env.UV_CONFIG_FILE, env.GOENV].flatMap((path) => path ?? []),
    ].filter((path) => isAbsolute(path)),
  };
}

/** The files of which a command may see only the copy. */
export const settingsPaths = (env: Environment): string[] => Object.values(placesOf(env)).flat();

/** `isHidden` says of a real path that the operator hides it. */
export function settingsFor(env: Environment, proxy: URL | undefined, isHidden: (path: string) => boolean): Settings {
  const [home, { maven, mavenSecurity, gradle, pnpm, plain }] = [userHome(), placesOf(env)];
  const shown = (path: string) => (isHidden(realPath(path)) ? undefined : fileText(path));
  const clean = (path: string) => cleanLines(shown(path) ?? "", env);
  const texts = new Map(plain.filter((path) => shown(path) !== undefined).map((path) => [path, clean(path)]));
  texts.set(maven, cleanMaven(shown(maven) ?? "", proxy));
  texts.set(mavenSecurity, "<settingsSecurity/>\n");
  texts.set(gradle, [clean(gradle), ...(proxy ? gradleProxy(proxy) : [])].join(""));
  texts.set(pnpm, clean(pnpm));

  const all = [...texts.values()].join("\n");
  const pathsAfter = (names: string) =>
    Array.from(all.matchAll(new RegExp(`^\\s*<?(?:${names})[\\s=:>"']+([^"'<\\n]+)`, "gim")), ([, path = ""]) =>
      path.trim().replace(/^(~|\$\{(HOME|user\.home)\})/, home),
    ).filter((path) => isAbsolute(path));
  const pnpmHome = env.PNPM_HOME || join(env.XDG_DATA_HOME || join(home, ".local/share"), "pnpm");
  const pnpmStore = env.npm_config_store_dir ?? pathsAfter("store-dir")[0] ?? join(pnpmHome, "store");
  texts.set(pnpm, `${texts.get(pnpm)}store-dir=${pnpmStore}\n`);
  return {
    files: [...texts].map(([path, text]) => ({ path: inRealFolder(path), text })),
    caches: pathsAfter("cache|cache-dir|store-dir|target-dir|localRepository|GOCACHE|GOMODCACHE"),
    certificates: pathsAfter("cafile|cert|cainfo|httpsCaFilePath|systemProp\\.javax\\.net\\.ssl\\.trustStore"),
    pnpmStore,
  };
}
