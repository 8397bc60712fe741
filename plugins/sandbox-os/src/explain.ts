import { existsSync } from "node:fs";
import { relative, resolve } from "node:path";
import { isWithin } from "@docket-agent/kit/paths";
import { shellWord } from "@docket-agent/kit/text";
import type { Limits } from "./limits.js";
import { listeningPorts } from "./linux/ports.js";
import { isGranted, isLoopback } from "./network/grants.js";
import { entryAt, isWithinAny, outermost, realPath, userHome } from "./paths.js";

const maxNamed = 3;
const deniedWrite = /read-only file ?system|EROFS|resource busy|EBUSY|operation not permitted|EPERM/i;
const installs = /\b(npm|pnpm|yarn|bun) (i|ci|install|add)\b/;
const deniedConnection =
  /ECONNREFUSED|ENETUNREACH|EAI_AGAIN|ENOTFOUND|UnknownHost|connection refused|(n't|not|failed to) (connect|resolve)|unreachable|name resolution|no such host/i;
/** A program may fail for another reason after it has asked for a host that it can do without. */
const throughProxy = /proxy|tunnel|\b403\b|forbidden|network|download|fetch|connect/i;
/** Where Node, curl, ssh, Go, Java and Python put the name that they could not look up. */
const unresolved =
  /(?:EAI_AGAIN|ENOTFOUND|resolve host(?:name)?:?|lookup|UnknownHostException:|host=)[ ']+([a-z\d][\w-]*(?:\.[\w-]+)+)/gi;

const linesWith = (pattern: RegExp, text: string) => text.split("\n").filter((line) => pattern.test(line));

function pathsIn(text: string, workspace: string): string[] {
  const mentioned = [...new Set(text.match(/(?<![\w.:/])(~|\$HOME|\.\.)?\/[^\s"'`‘’:;,()<>|&]+/g))];
  return mentioned.map((path) => realPath(resolve(workspace, path.replace(/^(~|\$HOME)/, userHome))));
}

/** What the sandbox kept from a failed command, each with the one grant that would help. */
export function explain(command: string, whole: string, limits: Limits, refused: string[]): string | undefined {
  const output = whole.length > 20_000 ? `${whole.slice(0, 10_000)}\n${whole.slice(-10_000)}` : whole;
  const found = [
    explainHosts(command, output, limits, refused),
    explainWrite(command, output, limits) ?? explainRead(command, output, limits),
  ];
  return found.filter(Boolean).join("\n") || undefined;
}

const outsideGrant = (command: string) =>
  `That takes running it outside the sandbox: outsideSandbox asks for it, and the operator can grant it with: --allow-outside ${
    command.length > 200 ? "COMMAND" : shellWord(command)
  }`;

function explainHosts(command: string, output: string, { network }: Limits, refused: string[]): string | undefined {
  const failures = linesWith(deniedConnection, output).join("\n");
  const named = Array.from(failures.matchAll(unresolved), ([, host = ""]) => host.toLowerCase());
  const numbers = new Set(failures ? `${command}\n${failures}`.match(/(?<=:|port[ =]|-p ?)\d{2,5}\b/g) : []);
  const local = (numbers.size > 0 ? listeningPorts("self") : [])
    .filter((port) => numbers.has(`${port}`) && !isGranted(network, { host: "127.0.0.1", port }))
    .map((port) => `localhost:${port}`);
  const lacking = named.filter((host) => !isLoopback(host) && !isGranted(network, { host, port: 443 }));
  // A browser asks for many hosts of its own accord, so those that the output names come first.
  const isMentioned = (grant: string) => Number(output.includes(grant));
  const mayMatter = output.trim() === "" || failures !== "" || throughProxy.test(output) || refused.some(isMentioned);
  const hosts = [...new Set([...(mayMatter ? refused : []), ...local, ...lacking])].sort(
    (a, b) => isMentioned(b) - isMentioned(a),
  );
  const shown = hosts.slice(0, maxNamed);
  if (shown.length > 0) {
    const flags = shown.map((host) => `--network ${host}`).join(" ");
    const ask = `To ask for it, run the command with network: ${JSON.stringify(shown)}.`;
    return `The sandbox keeps this task from reaching ${shown.join(", ")}. ${ask} The operator can grant it with: ${flags}`;
  }
  if (named.length === 0) return undefined;
  return `${named[0]} is granted, but only through the proxy in $HTTPS_PROXY, which this program did not use. Have it use that, or connect directly. ${outsideGrant(command)}`;
}

function explainWrite(command: string, output: string, limits: Limits): string | undefined {
  const { workspace, writable, readOnly } = limits;
  const lines = linesWith(deniedWrite, output).join("\n");
  const paths = pathsIn(lines, workspace);
  const held = readOnly.find((path) => isWithin(path, workspace) && lines.includes(relative(workspace, path)));
  const advice = installs.test(command) ? " If an install script sets up git's hooks, try --ignore-scripts." : "";
  if (held)
    return `The sandbox keeps ${held} read-only, since it can later run outside.${advice} ${outsideGrant(command)}`;
  const busy = /(?:remove|rmdir|rename|move) ['‘]([^'’]+)/.exec(
    linesWith(/resource busy|EBUSY/i, lines).join("\n"),
  )?.[1];
  if (busy) return `The sandbox keeps ${busy} from being removed or renamed. An ignored folder can be emptied instead.`;
  // The other errors have many causes, except on macOS, where they are how the sandbox refuses.
  if (!(process.platform === "darwin" ? lines : /read-only|EROFS/i.test(lines))) return undefined;
  const outside = paths.findLast((path) => !isWithin(path, workspace) && !/^\/(usr\/)?bin\/(ba)?sh$/.test(path));
  if (!outside && !writable.includes(workspace)) {
    const declared = writable.filter((path) => isWithin(path, workspace)).map((path) => relative(workspace, path));
    return `This step may change only ${JSON.stringify(declared)} and ignored paths. Another path needs a plan whose step lists it in writes.`;
  }
  return `The sandbox lets this task write only in its workspace, $TMPDIR and the caches${outside ? `, and not ${outside}` : ""}. ${outsideGrant(command)}`;
}

function explainRead(command: string, output: string, limits: Limits): string | undefined {
  const { workspace, writable, hidden, homes } = limits;
  const open = [workspace, ...writable, ...homes.opened];
  // A plain name may be a link that leads out of the workspace.
  const inside = (command.match(/(?<![^\s"'=])\w[\w@./-]*/g) ?? []).slice(0, 100);
  const linked = /no such file|ENOENT|not found/i.test(output) ? inside.map((word) => resolve(workspace, word)) : [];
  const mentioned = [...pathsIn(`${command}\n${output}`, workspace), ...linked.filter(existsSync).map(realPath)].filter(
    existsSync,
  );
  const socket = mentioned.find((path) => entryAt(path)?.isSocket() && !isWithinAny(path, hidden));
  if (socket && (deniedConnection.test(output) || !isWithinAny(socket, open))) {
    return `The sandbox keeps this task from the socket ${socket}. ${outsideGrant(command)}`;
  }
  const paths = mentioned
    .filter((path) => isWithinAny(path, homes.closed) && !isWithinAny(path, [...open, ...hidden]))
    .filter((path) => ![...open, ...homes.closed].some((inner) => isWithin(inner, path)));
  const named = outermost(paths).slice(0, maxNamed);
  if (named.length === 0) return undefined;
  const flags = named.map((path) => `--read ${path}`).join(" ");
  return `The sandbox keeps this task from reading ${named.join(", ")}. The operator can grant that with: ${flags}`;
}
