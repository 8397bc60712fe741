import { lstatSync, readdirSync, statSync } from "node:fs";
import { chmod, mkdir, open, rename, rm, symlink, writeFile } from "node:fs/promises";
import { failureOf } from "@docket-agent/core/errors";
import { type Entry, type FileEntry, partsOf, refusedBackup } from "./contents.js";
import { bytesOf, digestOf, flush, inParallel, shown, withFile, within } from "./files.js";
import { isMadeAgain } from "./save-home.js";

/** A folder holds this while it is being restored, and a file has this ending. */
const unfinished = ".restoring";

const isFile = (entry: Entry) => entry.type === "file";

export async function verifyFiles(folder: string, entries: readonly Entry[]): Promise<void> {
  await inParallel(entries.filter(isFile), async ({ path, sha256 }) => {
    const found = await withFile(open(within(partsOf(folder).home, path)), digestOf).catch((thrown) => {
      throw refusedBackup(folder, `home/${shown(path)} cannot be read (${failureOf(thrown).code})`);
    });
    if (found.sha256 !== sha256) throw refusedBackup(folder, `home/${shown(path)} is not as it was saved`);
  });
}

/** Whether the home has something of its own under that name. */
function isTaken(home: string, name: string): boolean {
  const path = within(home, name);
  if (!lstatSync(path, { throwIfNoEntry: false })) return false;
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) return true;
  const names = readdirSync(path, "latin1");
  return !names.includes(unfinished) && names.some((each) => !isMadeAgain(`${name}/${each}`));
}

async function putFile(from: string, { path, mode, modifiedMs }: FileEntry, to: Buffer): Promise<void> {
  await rm(to, { force: true });
  await withFile(open(to, "wx", 0o600), async (copy) => {
    await withFile(open(within(from, path)), (source) => digestOf(source, copy));
    await copy.chmod(mode);
    await copy.utimes(modifiedMs / 1000, modifiedMs / 1000);
  });
}

async function putLink(target: string, to: Buffer): Promise<void> {
  await rm(to, { force: true });
  await symlink(bytesOf(target), to);
}

/** In place, since the folder may be a mount or a link to one. */
async function putFolder(from: string, home: string, name: string, entries: readonly Entry[]): Promise<void> {
  const folders = entries.filter((each) => each.type === "folder");
  const marker = within(home, `${name}/${unfinished}`);
  const isNew = (await mkdir(within(home, name), { recursive: true, mode: 0o700 })) !== undefined;
  await writeFile(marker, "", { flush: true });
  for (const { path } of folders.slice(1)) {
    await mkdir(within(home, path), { recursive: true });
    await chmod(within(home, path), 0o700);
  }
  await inParallel(entries.filter(isFile), (entry) => putFile(from, entry, within(home, entry.path)));
  for (const entry of entries) if (entry.type === "link") await putLink(entry.target, within(home, entry.path));
  for (const { path, mode } of folders.slice(1).reverse()) await chmod(within(home, path), mode);
  await flush(`${home}/${shown(name)}/.`);
  await rm(marker);
  if (isNew && folders[0]) await chmod(within(home, name), folders[0].mode);
}

/**
 * Brings back each file or folder at the top of the home that is missing or empty. One that is there is never mixed
 * with the backup's, which could bring back what has since been deleted. The config comes last, since no host starts without it.
 */
export async function restoreFiles(folder: string, home: string, entries: readonly Entry[]) {
  const from = partsOf(folder).home;
  const tops = entries.filter(({ path }) => !path.includes("/"));
  tops.sort((a, b) => Number(a.path === "docket.yaml") - Number(b.path === "docket.yaml"));
  const [restored, kept]: [string[], string[]] = [[], []];
  for (const top of tops) {
    const { path: name } = top;
    const isKept = isTaken(home, name);
    (isKept ? kept : restored).push(shown(name));
    if (isKept) continue;
    if (top.type === "link") await putLink(top.target, within(home, name));
    else if (top.type === "folder") {
      await putFolder(from, home, name, [top, ...entries.filter(({ path }) => path.startsWith(`${name}/`))]);
    } else {
      await putFile(from, top, within(home, name + unfinished));
      await flush(home);
      await rename(within(home, name + unfinished), within(home, name));
    }
  }
  if (restored.length > 0) await flush(home);
  return { restored, kept };
}
