import type { FileChange } from "@docket-agent/core";
import { isCode, isInstalled } from "@docket-agent/kit/test-paths";
import { isOwnCode } from "../paths.js";
import { inlineTestsOf, mayHoldTests, runPartOf } from "../syntax/inline-tests.js";
import { isManifestFor, originalManifest } from "./manifests.js";
import { type Role, roleOf } from "./roles.js";
import type { Scene } from "./scene.js";
import { examplesFault } from "./weakening.js";

/** What one changed file shows of its part in a check, before its tests are compared with those of other files. */
export interface Draft extends Pick<FileChange, "path" | "status"> {
  readonly role: Role;
  /** Its text with only the check put back. Without this, the whole file is. */
  readonly original?: string | undefined;
  /** It is code with tests inside. */
  readonly isInline?: boolean | undefined;
  /** It is such code, and is gone. Its tests cannot be put back without the code. */
  readonly isLost?: boolean | undefined;
  /** The old code with the new tests inside. */
  readonly newTestsInOldCode?: string | undefined;
  /** Why no request can excuse the change, if a pass rests on it. */
  readonly fault?: string | undefined;
  /** The source of its tests. Empty where it is absent, or is a link. */
  readonly before: string;
  readonly after: string;
  readonly hasOtherExamples?: boolean;
}

const pythonSettings = /(^|\/)(\.?pytest\.(ini|toml)|pyproject\.toml|setup\.cfg|tox\.ini)$/;

async function runsDoctests({ reach, files }: Scene): Promise<boolean> {
  if (!reach.families.has("python")) return false;
  const isOfRunner = (path: string) => pythonSettings.test(path) || reach.tests.has(path) || reach.scripts.has(path);
  return [...reach.words, ...(await files.textsBefore(isOfRunner))].some((text) => text.includes("doctest"));
}

async function inlineDraft({ path, status }: FileChange, scene: Scene): Promise<Draft | undefined> {
  const { before = "", after = "" } = await scene.files.versions(path);
  const withDoctests = path.endsWith(".py") && (before + after).includes(">>> ") && (await runsDoctests(scene));
  if (!mayHoldTests(path, before + after, withDoctests)) return undefined;
  const [old, now] = [await inlineTestsOf(path, before), await inlineTestsOf(path, after)];
  if (!old || !now) return undefined;
  const original = now.with(old);
  if (original === after) return undefined;
  const [oldExamples, examples] = [old.examples.map(runPartOf), now.examples.map(runPartOf)];
  const moved = await scene.files.texts("after", scene.changed.map((each) => each.path).filter(isCode));
  const isElsewhere = (example: string) =>
    moved.some((text) => example.split("\n").every((line) => text?.includes(line.trim())));
  const lost = oldExamples.filter((example) => !examples.includes(example));
  const hasOtherExamples = !lost.every(isElsewhere);
  const hidesCode = after.split("cfg(not(test))").length > before.split("cfg(not(test))").length;
  return {
    path,
    status,
    role: "test",
    original,
    isInline: true,
    isLost: status === "deleted",
    newTestsInOldCode: status === "modified" ? old.with(now) : undefined,
    fault: hidesCode
      ? "its tests no longer run the real code"
      : hasOtherExamples
        ? examplesFault(oldExamples, examples)
        : undefined,
    hasOtherExamples,
    before: [...old.items.values()].join("\n"),
    after: [...now.items.values()].join("\n"),
  };
}

/** Undefined for a file that is only the work. */
export async function draftOf(change: FileChange, scene: Scene): Promise<Draft | undefined> {
  const { path, status } = change;
  const { reach, files } = scene;
  const role = await roleOf(change, scene);
  const isMixed = !role && isManifestFor(path, reach) && !isInstalled(path);
  if (!role && !isMixed) return reach.runsTests && isOwnCode(path) ? inlineDraft(change, scene) : undefined;
  const ofRunner = { path, status, role: "runner", fault: "it is part of the runner", before: "", after: "" } as const;
  if (role === "runner") return ofRunner;
  const { before, after } = await files.versions(path);
  if (role) return { path, status, role, before: before ?? "", after: after ?? "" };
  if (after === undefined) return ofRunner;
  const original = await originalManifest(path, { before, after }, reach);
  return original === after ? undefined : { ...ofRunner, original };
}
