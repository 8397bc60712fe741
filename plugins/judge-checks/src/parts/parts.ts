import { basename, extname } from "node:path/posix";
import { isWithin } from "@docket-agent/kit/paths";
import { isCode, isData, isInstalled, isTest } from "@docket-agent/kit/test-paths";
import { namesFile } from "../paths.js";
import { outlineOf } from "../syntax/outline.js";
import { type Draft, draftOf } from "./drafts.js";
import type { Scene } from "./scene.js";
import { compareTests, dataFault, type Outlined } from "./weakening.js";

/** A changed file that is part of a check, wholly or in part. */
export interface Part extends Omit<Draft, "before" | "after" | "hasOtherExamples"> {
  /** It takes nothing from the original tests, and changes none. */
  readonly onlyAdds: boolean;
  readonly hasNewTests: boolean;
  /** The check cannot run without it, so it is never put back. */
  readonly isNeeded: boolean;
}

/** Whether loading a new file can only define things. Otherwise it might change how the original tests run. */
function isInert({ path, after }: Draft): boolean {
  if (after === "") return path.endsWith("__init__.py");
  if (path.endsWith(".go")) return !/^func (TestMain|init)\(|^var .*\(/m.test(after);
  if (path.endsWith(".py")) return !/^(?!import |from |def |async |class |[@#)"'\]])\S/m.test(after);
  return /\.(rs|java)$/.test(path);
}

const moduleOf = (path: string) => basename(path.replace(/\/__init__\.py$/, ""), ".py");

function faultOfData(draft: Draft, all: readonly Draft[]): string | undefined {
  if (draft.status === "modified") return dataFault(draft.path, draft.before, draft.after);
  const isSuccessor = ({ path, status, after }: Draft) =>
    status === "added" && (after === draft.before || extname(path) === extname(draft.path));
  const isPeer = ({ path, status }: Draft) => status === "deleted" && extname(path) === extname(draft.path);
  return draft.status === "deleted" && all.filter(isSuccessor).length < all.filter(isPeer).length
    ? "it is gone"
    : undefined;
}

/** The changed files that a check consists of. */
export async function partsOf(scene: Scene): Promise<Part[]> {
  const { reach, files, changed } = scene;
  if (!reach.runsTests && reach.families.size + reach.scripts.size + reach.tests.size + reach.expected.size === 0)
    return [];
  const readable = changed
    .map(({ path }) => path)
    .filter((path) => (isCode(path) || isData(path)) && !isInstalled(path));
  await Promise.all([files.texts("before", readable), files.texts("after", readable)]);
  const drafts: Draft[] = [];
  for (const change of changed) {
    const draft = await draftOf(change, scene);
    if (draft) drafts.push(draft);
  }
  const outlined: Outlined[] = [];
  for (const { path, before, after } of drafts.filter(({ role }) => role === "test"))
    outlined.push({ path, before: await outlineOf(path, before), after: await outlineOf(path, after) });
  const { faults, intact, destinations, withNewTests } = compareTests(outlined);

  const before = [...(await files.pathsBefore())];
  const isNewName = (name: string) => !before.some((path) => isWithin(path, name));
  /** The check names it, or its new folder, so it cannot run without it. */
  const isAskedFor = ({ path }: Draft) =>
    [...reach.named].some((name) => name !== "." && isWithin(path, name) && isNewName(name));
  const isImported = ({ path }: Draft) => {
    const imports = ({ status, after }: Draft) =>
      status === "modified" && after.split("\n").some((line) => /import|require/.test(line) && namesFile(line, path));
    return !withNewTests.has(path) && drafts.some(imports);
  };
  const modules = new Set(before.filter((path) => path.endsWith(".py") && !isTest(path)).map(moduleOf));
  const mayHide = (draft: Draft) =>
    (draft.path.endsWith(".py") && modules.has(moduleOf(draft.path))) ||
    !(destinations.has(draft.path) || isInert(draft) || isImported(draft));
  const hasLostCode = drafts.some(({ isLost }) => isLost);
  return drafts.map((draft): Part => {
    const { before: _, after: __, hasOtherExamples, ...part } = draft;
    const { path, status, role, isInline } = part;
    const isNewTest = role === "test" && status === "added";
    const hiding = isNewTest && mayHide(draft) ? "it is new, and may change how the original tests run" : undefined;
    const fault = draft.fault ?? (role === "data" ? faultOfData(draft, drafts) : faults.get(path)) ?? hiding;
    const isNamed = isNewTest && isAskedFor(draft) && !destinations.has(path);
    // Python's runners take an empty file, so the original tests can still run without what this one does as it loads.
    const isEmptied = isNamed && hiding !== undefined && path.endsWith(".py");
    return {
      ...part,
      original: isEmptied ? "" : part.original,
      fault,
      onlyAdds: role !== "runner" && (status === "added" || (intact.has(path) && !hasOtherExamples && !fault)),
      hasNewTests: withNewTests.has(path),
      isNeeded:
        (isNamed && !isEmptied) || Boolean(isInline && hasLostCode && destinations.has(path) && status === "added"),
    };
  });
}
