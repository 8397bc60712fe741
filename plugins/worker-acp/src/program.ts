import { spawnSync } from "node:child_process";
import { basename, dirname } from "node:path";
import type { AgentProgram } from "@docket-agent/core";
import { gitEnvironment } from "@docket-agent/kit/git";
import { shellLine, shellWord } from "@docket-agent/kit/text";
import type { AgentConfig } from "./config.js";

/** What any program needs, and what leads builds to their toolchains and certificates. */
const inherited =
  /^(PATH|HOME|USER|LOGNAME|SHELL|LANG|LC_\w+|TZ|(JAVA|M2|MAVEN|GRADLE_USER|XDG_CACHE|ANDROID|CARGO|RUSTUP|GEM|PNPM|VOLTA|COREPACK)_HOME|(NVM|FNM|ASDF_DATA|MISE_DATA|UV_CACHE|UV_PYTHON_INSTALL|SSL_CERT)_DIR|GO(ROOT|PATH|MODCACHE|FLAGS|PROXY)|(PYENV|DOTNET)_ROOT|VIRTUAL_ENV|CONDA_PREFIX|PLAYWRIGHT_BROWSERS_PATH|SSL_CERT_FILE|NODE_EXTRA_CA_CERTS|(REQUESTS|CURL)_CA_BUNDLE)$/;

/**
 * Runs in the sandbox, where the user's home shows only toolchains, caches and git's settings. Links to those let the
 * agent's commands build as the checks do. The folders in which programs keep their state stay the agent's own.
 */
const furnish = (home: string) => `own=${shellWord(home)}
for at in .local/share .local/state .local .config .; do
  mkdir -p "$own/$at"
  for each in "$HOME/$at"/.[!.]* "$HOME/$at"/*; do
    if [ -e "$each" ] && [ ! -e "$own/$at/\${each##*/}" ]; then ln -sfn "$each" "$own/$at/\${each##*/}"; fi
  done
done
export HOME="$own"`;

/** Not every agent ends when its input does. */
const endWithInput = `rm -f "$own/.input" && mkfifo "$own/.input" || exit
exec 3<&0
{ cat <&3 >"$own/.input"; sleep 1; kill -9 $$; } >/dev/null 2>&1 &
exec <"$own/.input" 3<&-`;

/** Git would show the agent a tracked file's secrets as a change, and commit the masks. */
function isTracked(path: string): boolean {
  const args = ["ls-files", "--error-unmatch", "--", basename(path)];
  return spawnSync("git", args, { cwd: dirname(path), env: gitEnvironment(), stdio: "ignore" }).status === 0;
}

/** With `folder` it starts there, and not in the workspace. */
export const programFor = (
  { command, network, env, unconfined }: AgentConfig,
  home: string,
  folder?: string,
): AgentProgram => ({
  command: [
    furnish(home),
    endWithInput,
    ...(folder ? [`cd ${shellWord(folder)} || exit`] : []),
    `exec ${shellLine(command)}`,
  ].join("\n"),
  program: shellLine(command.slice(0, 1)),
  network,
  home,
  inherits: (name) => inherited.test(name),
  env,
  masks: (path) => !isTracked(path),
  mayRunUnconfined: unconfined,
});
