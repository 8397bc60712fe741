import { basename } from "node:path";
import picomatch from "picomatch";

/**
 * Selects paths by a glob or by a part of the path, in any letter case. A glob with no slash applies to the file's
 * name; one with a slash starts at the workspace or at `folder`, the searched folder's path with its closing slash.
 */
export function nameFilter(glob: string, workspace: string, folder: string): (path: string) => boolean {
  if (glob.startsWith("!") && !glob.startsWith("!(")) {
    const excluded = nameFilter(glob.slice(1), workspace, folder);
    return (path) => !excluded(path);
  }
  const relative = (glob.startsWith(`${workspace}/`) ? glob.slice(workspace.length) : glob).replace(/^\.?\//, "");
  if (relative === "") return () => true;
  const part = relative.toLowerCase();
  const matches = picomatch(relative.replace(/\/$/, "/**"), { dot: true, nocase: true });
  const byGlob = glob.includes("/")
    ? (path: string) => matches(path) || matches(path.slice(folder.length))
    : (path: string) => matches(basename(path));
  return (path) => path.toLowerCase().includes(part) || byGlob(path);
}
