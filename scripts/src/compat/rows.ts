import { mkdtempSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { npmPack, unpack } from "../package/tarballs.js";
import { type Manifest, manifestIn } from "../repo/workspace.js";
import type { Packed, Row } from "./cell.js";

export async function opened(tarball: string, scratch: string): Promise<Packed> {
  const unpacked = await unpack(tarball, mkdtempSync(join(scratch, "unpacked-")));
  return { tarball, unpacked, manifest: manifestIn(unpacked) };
}

const typingsOf = ({ devDependencies = {} }: Manifest) =>
  Object.fromEntries(Object.entries(devDependencies).filter(([name]) => name.startsWith("@types/")));

export function rowOf(packed: Packed, folder: string | undefined, note = ""): Row {
  const { name, version } = packed.manifest;
  return {
    ...packed,
    folder,
    label: `${name} ${version}${note}`,
    typings: folder ? typingsOf(manifestIn(folder)) : {},
  };
}

/** A plugin from outside the workspace, as a folder or a tarball. */
export async function outsideRow(path: string, scratch: string): Promise<Row> {
  const folder = statSync(path).isDirectory() ? path : undefined;
  const [tarball = path] = await npmPack(folder ? [folder] : [], mkdtempSync(join(scratch, "outside-")));
  return rowOf(await opened(tarball, scratch), folder, ` (outside, ${basename(path)})`);
}
