import { type Release, readRelease } from "@docket-agent/compat";
import { codedError, failureOf } from "@docket-agent/core/errors";
import { clash, incompatibility, type Manifest } from "@docket-agent/core/host";
import { pathFrom } from "@docket-agent/kit/paths";
import coerce from "semver/functions/coerce.js";
import type { Context } from "../../context.js";
import type { Installed } from "../../plugins/inventory.js";
import { type Check, outcome } from "./checks.js";

/** What `--core` names. Only a tarball says for certain which core it holds, and which plugins come with it. */
export interface Upgrade extends Pick<Release, "coreVersion" | "plugins"> {
  readonly from: "tarball" | "version";
}

export async function readUpgrade({ cwd }: Context, given: string): Promise<Upgrade> {
  const text = given.trim();
  const isVersion = /^v?\d+(\.\d+){0,2}([-+][\w.+-]+)?$/i.test(text) && !/\.(tgz|tar|tar\.gz)$/i.test(text);
  const coreVersion = isVersion && coerce(text, { includePrerelease: true })?.version;
  if (coreVersion) return { from: "version", coreVersion, plugins: [] };
  const release = await readRelease(pathFrom(cwd, text)).catch((thrown) => {
    throw codedError("usage", `${failureOf(thrown).message}\n--core takes the tarball that you are going to install.`);
  });
  return { from: "tarball", ...release };
}

/** Why the pin could not be installed beside the new release's bundled plugins, if it could not. */
function clashWithBundled(pinned: Manifest, bundled: Upgrade["plugins"]): string | undefined {
  const others = bundled.filter(({ name }) => name !== pinned.name);
  const clashes = others.flatMap(({ name, docket }) => {
    // Not `readManifest`, which would refuse a kind that a later release has added.
    const declared = (docket as { provides?: Record<string, string[]> }).provides ?? {};
    const provides = Object.fromEntries(Object.keys(pinned.provides).map((kind) => [kind, declared[kind] ?? []]));
    const section = name.slice(name.indexOf("/") + 1);
    return clash(pinned, { ...pinned, name, section, provides: provides as Manifest["provides"] }) ?? [];
  });
  return clashes[0];
}

/** Bundled plugins are upgraded with Docket, so only pins can break. */
export function upgradeChecks(installed: readonly Installed[], { from, coreVersion, plugins }: Upgrade): Check[] {
  const part = `core ${coreVersion}`;
  const checks = installed.flatMap(({ pin, manifest }): Check[] => {
    if (!pin) return [];
    const outOfRange = `It needs core ${pin.coreRange}. Pin a release that allows ${coreVersion}, or remove it, with the upgrade.`;
    const clashing = manifest && clashWithBundled(manifest, plugins);
    const failure = incompatibility(pin, coreVersion)
      ? { code: "plugin_incompatible", message: outOfRange }
      : clashing
        ? { code: "plugin_invalid", message: `After the upgrade, ${clashing}` }
        : undefined;
    return [{ part, name: `${pin.name} ${pin.version}`, ...outcome(failure, `allows ${pin.coreRange}`) }];
  });
  if (checks.length === 0) return [{ part, name: "no pins", status: "ok", message: "the upgrade can break none" }];
  if (from === "tarball") return checks;
  const message = [
    `${coreVersion} was read as the version of core. Docket has a version of its own, so docket-${coreVersion}.tgz may hold another core.`,
    "To check the release itself, give its tarball to --core.",
  ].join("\n");
  return [{ part, name: "no release of Docket was checked", status: "warning", message }, ...checks];
}

/** An upgrade is often checked from a shell that lacks the keys which the running host was given. */
export function skipIfVariablesUnset(check: Check): Check {
  const isUnset = (line: string) => line.endsWith(" is not set. Export it first.");
  if (check.status !== "failed" || !check.message.split("\n").every(isUnset)) return check;
  const message = `It was not checked, and the upgrade check does not need it.\n${check.message}`;
  return { part: check.part, name: check.name, status: "skipped", message };
}
