import type { Brief, ChangeEvidence, Evidence, JudgeContext } from "@docket-agent/core";

type ReadChange = JudgeContext["change"];

/** Undefined unless it has every one. A path that is masked, or is no valid text, selects nothing. */
async function changeIn(paths: readonly string[], read: ReadChange): Promise<ChangeEvidence | undefined> {
  const change = await read(paths);
  const found = new Set(change?.files.map(({ path }) => path));
  return paths.every((path) => found.has(path)) ? change : undefined;
}

/** The diff of these files, in as many readings as it takes. If the host cannot give it, the paths that it failed on. */
async function diffInHalves(paths: readonly string[], read: ReadChange): Promise<string | readonly string[]> {
  if (paths.length < 2) return paths;
  const middle = Math.ceil(paths.length / 2);
  let diff = "";
  for (const half of [paths.slice(0, middle), paths.slice(middle)]) {
    const change = await changeIn(half, read);
    const found = change?.isCut ? await diffInHalves(half, read) : change?.diff;
    if (typeof found !== "string") return found ?? half;
    diff += found;
  }
  return diff;
}

/** The change that the verdict is about. It `isCut` only if the host cannot give it whole, and then lists the files at fault. */
export async function wholeChange(
  { final }: Brief,
  { change: given, calls, callsLeftOut }: Evidence,
  read: ReadChange,
): Promise<ChangeEvidence | undefined> {
  if (given && !given.isCut) return given;
  // The evidence also has no change where its paths alone do not fit.
  const mayHaveChanged = given || final || callsLeftOut > 0 || calls.some(({ mayChange }) => mayChange);
  if (!mayHaveChanged) return undefined;
  const ofStep =
    given && !final
      ? await changeIn(
          given.files.map(({ path }) => path),
          read,
        )
      : undefined;
  const change = ofStep ?? (await read()) ?? given;
  if (!change?.isCut) return change;
  const paths = change.files.map(({ path }) => path);
  const diff = await diffInHalves(paths, read);
  if (typeof diff === "string") return { ...change, diff, isCut: false };
  return { ...change, files: change.files.filter(({ path }) => diff.includes(path)) };
}
