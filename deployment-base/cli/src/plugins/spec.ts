import { statSync } from "node:fs";
import { codedError } from "@docket-agent/core/errors";
import { pathFrom } from "@docket-agent/kit/paths";
import { packageName } from "./lock.js";

export type Spec = { readonly type: "release" | "tarball" | "folder"; readonly target: string };

/** npm would read `out/x.tgz` as a GitHub name, and a misspelt folder as a package, so it is never left to guess. */
export function readSpec(cwd: string, given: string): Spec {
  const text = given.trim();
  const target = pathFrom(cwd, text.replace(/^file:/, ""));
  const found = text === "" ? undefined : statSync(target, { throwIfNoEntry: false });
  if (found?.isDirectory()) return { type: "folder", target };
  const isTarball = /\.(tgz|tar|tar\.gz)$/i.test(text);
  if (found && isTarball) return { type: "tarball", target };
  if (found) throw codedError("usage", `${target} is not a package: a tarball's name ends in .tgz.`);

  const [, name = "", version] = /^(@?[^@]+)@([\w^~<>=*][\w.+^~<>=*| -]*)$/.exec(text) ?? [];
  if (version && packageName.test(name) && !isTarball) return { type: "release", target: text };
  const advice =
    "Give NAME@VERSION, such as my-plugin@1.2.0 or my-plugin@latest, or the path of a tarball or a folder.";
  throw codedError("usage", `There is nothing at ${target}. ${advice}`);
}
