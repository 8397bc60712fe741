import { isAbsolute, join } from "node:path";
import { pathsNamedBy } from "./environment.js";
import { settingsPaths } from "./homes/settings.js";
import { realPath, userHome, words } from "./paths.js";

const inHome = words(`
  .ssh .gnupg .password-store .netrc .authinfo .authinfo.gpg .git-credentials .git-credential-cache
  .aws .azure .oci .boto .s3cfg .kube .minikube .docker .vault-token .terraformrc .terraform.d/credentials.tfrc.json
  .pulumi/credentials.json .fly/config.yml .databrickscfg .pgpass .my.cnf .mylogin.cnf
  .npmrc .yarnrc .yarnrc.yml .pypirc .gem/credentials .cargo/credentials .cargo/credentials.toml
  .m2/settings.xml .m2/settings-security.xml .gradle/gradle.properties .composer/auth.json
  .ivy2/.credentials .sbt/.credentials .sbt/sonatype_credentials .sbt/1.0/sonatype.sbt .sbt/1.0/credentials.sbt .sbt/gpg
  .pub-cache/credentials.json .rye/credentials .stack/upload .julia/logs/repl_history.jl .dotnet/corefx/cryptography/x509stores
  .gradle/daemon .claude .claude.json .codex .gemini .docket
  .bash_history .zsh_history .psql_history .mysql_history .mozilla Library/Keychains Library/Cookies
`);

const inData = words("keyrings kwalletd fish/fish_history gem/credentials uv/credentials");

/** Builds need most caches. These hold logins, or the user's pages, mail and other projects. */
const inCache = words(`
  huggingface/token huggingface/stored_tokens gh git/credential op rclone claude-cli-nodejs JetBrains Google
  mozilla Firefox google-chrome chromium BraveSoftware microsoft-edge vivaldi opera com.apple.Safari
  thunderbird evolution thumbnails tracker3
`);

const inConfig = words(`
  gcloud gh hub glab-cli git/credentials containers/auth.json helm/registry helm/repositories.yaml doctl hcloud
  rclone sops op pnpm/rc pypoetry/auth.toml composer/auth.json github-copilot google-chrome chromium
`);

const inSystem = words("/run/secrets /var/run/secrets /etc/shadow /etc/shadow- /etc/gshadow /etc/ssl/private");

/** Variables that move a credential file from its usual place, and its place in the folder that each names. */
const variables = words(`
  AWS_SHARED_CREDENTIALS_FILE AWS_CONFIG_FILE AWS_WEB_IDENTITY_TOKEN_FILE AZURE_CONFIG_DIR CLOUDSDK_CONFIG
  GOOGLE_APPLICATION_CREDENTIALS KUBECONFIG DOCKER_CONFIG REGISTRY_AUTH_FILE GH_CONFIG_DIR GNUPGHOME NETRC
  PGPASSFILE NPM_CONFIG_USERCONFIG npm_config_userconfig CARGO_HOME/credentials CARGO_HOME/credentials.toml
  HF_TOKEN_PATH HF_HOME/token HF_HOME/stored_tokens COMPOSER_HOME/auth.json GRADLE_USER_HOME/daemon
`);

/** The real paths where this user's credentials usually are. */
export function credentialPaths(): string[] {
  const home = userHome();
  const within = (folders: readonly (string | undefined)[], names: readonly string[]) =>
    folders.flatMap((folder) => (folder ? names.map((name) => join(folder, name)) : []));
  const { XDG_CONFIG_HOME, XDG_DATA_HOME, XDG_CACHE_HOME, XDG_RUNTIME_DIR } = process.env;
  const caches = join(home, process.platform === "darwin" ? "Library/Caches" : ".cache");
  const hostKeys = ["rsa", "ecdsa", "ed25519"].map((kind) => `/etc/ssh/ssh_host_${kind}_key`);
  return [
    ...within([home], inHome),
    ...within([join(home, ".config"), XDG_CONFIG_HOME], inConfig),
    ...within([join(home, ".local/share"), XDG_DATA_HOME], inData),
    ...within([...new Set([join(home, ".cache"), caches]), XDG_CACHE_HOME], inCache),
    ...inSystem,
    ...hostKeys,
    ...within([XDG_RUNTIME_DIR], ["containers/auth.json"]),
    ...pathsNamedBy(variables, process.env),
    // macOS cannot show a copy in their place, and builds need them.
    ...(process.platform === "linux" ? settingsPaths(process.env) : []),
  ]
    .filter((path) => isAbsolute(path) && !path.startsWith("/dev/"))
    .map(realPath);
}

/** The real paths of the operator's additions, which may start with `~/`. */
export const operatorPaths = (added: readonly string[]): string[] =>
  added.map((path) => realPath(path.startsWith("~/") ? join(userHome(), path.slice(2)) : path));
