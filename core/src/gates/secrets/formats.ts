import { basename } from "node:path";

/** The kinds of file that people keep secrets in. */

const envFile = /^\.env([._~ -]|rc$|$)|\.env$|^env\.(local|dev|prod|staging)[a-z]*$|^\.dev\.vars$|^\.flaskenv$/i;
const envInOtherSyntax = /\.env\.(.+\.)?(json|ya?ml|toml|php)$/i;
const likeEnvFile = /\/(\.envs\/(\.\w+\/)?\.\w+|secrets?\.sh)$/;
/** As Docker Compose takes them, one to a file. */
const amongSecrets = /\/\.?secrets\/[a-z\d][\w-]*(\.txt)?$/;
const toolsLogins =
  /^\.(npmrc|yarnrc(\.yml)?|pypirc|netrc|my\.cnf|sentryclirc)$|^(auth|\.?mcp)\.json$|^kubeconfig$|\.tfvars(\.json)?$/i;
const localSettings = /^(local|key|keystore|sentry)\.properties$|^(local\.settings|settings\.local)\.json$/i;
const namedForSecrets =
  /(^|[._-])(secret|credential)s?([._-].*)?\.(json|ya?ml|toml|ini|cfg|conf|properties|plist|xcconfig)$|^\.?(secrets?|credentials)$|\.secret\.exs$/i;
const appConfig =
  /^(application|appsettings|(docker-)?compose|config|database|gradle|settings|values|profiles|env|token|launch(Settings)?)([._-].*)?\.(json|ya?ml|toml|ini|properties)$|^(web|app|nuget)(\.\w+)?\.config$|^(wp-config\.php|local_settings\.py|config\.local|(set)?env\.(sh|php))$/i;
const bundlerConfig = /\/\.bundle\/config$/;
const dataFile = /\.(json|ya?ml|toml|ini|cfg|conf|cnf|config|properties|xml|plist|xcconfig|tfstate(\.backup)?)$/i;
const lockfile = /[.-]lock\.\w+$/;
const amongTests = /(^|\/)(tests?|testdata|fixtures?|examples?|__\w+__)\/([^/]+\/){0,2}[^/]+$/i;
const keyFile =
  /\.(pem|key|p8)$|^id_(rsa|ecdsa|ed25519)$|(^|[._-])(token|password|api_?key|secret_key|vault_pass|pgpass)(\.txt)?$|\w[_-]secret(\.txt)?$/i;
/** As in `locales/de/auth.json`, where `password` names the label of a field. */
const translations =
  /\/(locales?|i18n|l10n|translations|(lang|messages)(?=\/[\w-]+\/auth\.json$))\/([^/]+\.)?[a-z]{2}([_-]\w{2,4})?[/.][^/]+$/i;

export const isEnvInOtherSyntax = (path: string): boolean => envInOtherSyntax.test(basename(path));
export const isEnvFile = (path: string): boolean => envFile.test(basename(path));

/**
 * An env file has variables, a settings file has names and values in any common syntax, and a key file one secret. A
 * config file is a settings file that is mostly about other things. A data file has that syntax, and may hold anything.
 */
export function formatOf(path: string): "env" | "settings" | "config" | "data" | "key" | undefined {
  const name = basename(path);
  if (keyFile.test(name) && !isEnvFile(name)) return "key";
  if (/example|sample|template|\.dist$/i.test(name)) return undefined;
  if (isEnvFile(name) || isEnvInOtherSyntax(name) || likeEnvFile.test(path)) return "env";
  if (translations.test(path)) return undefined;
  if ([toolsLogins, localSettings, namedForSecrets].some((kind) => kind.test(name))) return "settings";
  if (amongTests.test(path)) return undefined;
  if (amongSecrets.test(path)) return "key";
  if (appConfig.test(name) || bundlerConfig.test(path)) return "config";
  return dataFile.test(name) && !lockfile.test(name) ? "data" : undefined;
}
