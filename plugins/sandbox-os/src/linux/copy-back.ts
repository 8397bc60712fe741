// A program: it runs outside the sandbox once the command has ended, so what it prints joins the command's output.

import { chmodSync, cpSync, mkdirSync, readdirSync, readFileSync, renameSync, rmdirSync, rmSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { firstFew } from "@docket-agent/kit/first-few";
import { entriesOf, isWithin } from "@docket-agent/kit/paths";
import { entryAt, isWithinAny, outermost, realPath } from "../paths.js";
import { exactCopy, type Plan, type Stage, type StagedEntry, stampOf } from "./stage.js";

const maxNamed = 10;
const { stages, readOnly, ignoredIn }: Plan = JSON.parse(readFileSync(process.argv[2] as string, "utf8"));
const ignored = ignoredIn ? new (await import("./ignored.js")).Ignored(ignoredIn) : undefined;
const refused: string[] = [];
/** Each with whether it was a folder, which comes after what it held. */
const removed = new Map<string, boolean>();

/** Saves a copied folder entry by entry, since others may have written in the real one meanwhile. */
function copyEntries(staged: Stage, { name, stamp, inner = [] }: StagedEntry, mode: number): void {
  const [from, to] = [join(staged.staging, name), join(staged.folder, name)];
  const known = new Set(inner.map((each) => each.name));
  const added = readdirSync(from).flatMap((each) => (known.has(join(name, each)) ? [] : { name: join(name, each) }));
  const isChanged = stampOf(from) !== stamp;
  if (isChanged && !entryAt(to)?.isDirectory()) {
    rmSync(to, { force: true });
    mkdirSync(to, { recursive: true });
  }
  for (const entry of [...inner, ...added]) copyBack(staged, entry, true);
  if (isChanged) chmodSync(to, mode);
}

function copyBack(staged: Stage, entry: StagedEntry, isInCopy = entry.inner !== undefined): void {
  const { name, stamp, inner } = entry;
  const [from, to, wasFolder] = [join(staged.staging, name), join(staged.folder, name), inner !== undefined];
  if (realPath(dirname(to)) !== dirname(to)) throw new Error("its folder is now a link");
  const made = realPath(dirname(from)) === dirname(from) ? entryAt(from) : undefined;
  if (!made) {
    for (const each of inner ?? []) copyBack(staged, each);
    if (stamp !== undefined) removed.set(to, wasFolder);
    return;
  }
  if (made.isDirectory() && isInCopy) {
    copyEntries(staged, entry, made.mode);
    return;
  }
  if (stampOf(from) === stamp) return;

  mkdirSync(dirname(to), { recursive: true });
  const filter = (source: string) => {
    const path = to + source.slice(from.length);
    if (isWithinAny(path, readOnly)) refused.push(path);
    return !isWithinAny(path, readOnly);
  };
  const beside = join(dirname(to), `.docket-copy-${process.pid}`);
  try {
    cpSync(from, beside, { ...exactCopy, filter });
    if (stamp !== undefined && (made.isDirectory() || wasFolder)) rmSync(to, { recursive: wasFolder, force: true });
    renameSync(beside, to);
  } finally {
    rmSync(beside, { recursive: true, force: true });
  }
}

function changedCopies({ folder, staging, others }: Stage): string[] {
  return others.flatMap(({ name, stamp }) => {
    return !stamp || stamp === stampOf(join(staging, name)) ? [] : join(folder, name);
  });
}

function undeclared(staged: Stage, known: ReadonlySet<string>, within = ""): string[] {
  return readdirSync(join(staged.staging, within), { withFileTypes: true }).flatMap((entry) => {
    const name = join(within, entry.name);
    if (known.has(name)) return [];
    const leadsOn = entry.isDirectory() && staged.declared.some((declared) => isWithin(declared.name, name));
    return leadsOn ? undeclared(staged, known, name) : [join(staged.folder, name)];
  });
}

function save(path: string, change: () => void): void {
  try {
    change();
  } catch (error) {
    console.error(`[Could not save ${path}: ${(error as Error).message}]`);
    process.exitCode = 1;
  }
}

/** A folder stays for what others have put in it. */
function remove(path: string, wasFolder: boolean): void {
  if (!wasFolder) rmSync(path, { force: true });
  else if (entryAt(path)?.isDirectory() && entriesOf(path).length === 0) rmdirSync(path);
}

function note(what: string, paths: readonly string[]): void {
  if (paths.length > 0) console.error(`[${what}: ${firstFew(paths, maxNamed)}]`);
}

for (const staged of stages) {
  for (const declared of staged.declared) save(join(staged.folder, declared.name), () => copyBack(staged, declared));
  const known = new Set([...staged.others, ...staged.declared].map(({ name }) => name));
  const before = refused.length;
  refused.push(...changedCopies(staged));
  for (const path of undeclared(staged, known)) {
    const name = relative(staged.folder, path);
    if (!ignored?.has(path, entryAt(join(staged.staging, name))?.isDirectory() ?? false)) refused.push(path);
    // A step that runs beside this one may have made it first.
    else if (!entryAt(path)) save(path, () => copyBack(staged, { name }));
  }
  // Where only ignored paths are open, any other write would have failed.
  const isReadOnly = staged.declared.every(({ name, inner }) => ignored?.has(join(staged.folder, name), !!inner));
  if (isReadOnly && refused.length > before) process.exitCode = 1;
}
note("Not saved, because this step may not write there", refused);
if (refused.length > 0 || process.exitCode)
  note("Not removed, in case it was moved there", outermost([...removed.keys()]));
else for (const [path, wasFolder] of removed) save(path, () => remove(path, wasFolder));
