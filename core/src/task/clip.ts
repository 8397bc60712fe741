/**
 * Keeps the head and the tail of a long text, and marks the cut. `alreadyCut` counts characters that the caller
 * has dropped from the middle.
 */
export function clip(text: string, maxLength: number, alreadyCut = 0): string {
  if (text.length <= maxLength) return text;
  const half = Math.floor(maxLength / 2);
  const head = text.slice(0, half).replace(/[\ud800-\udbff]$/, "");
  const tail = text.slice(text.length - half).replace(/^[\udc00-\udfff]/, "");
  return `${head}\n[… ${text.length - head.length - tail.length + alreadyCut} characters cut …]\n${tail}`;
}

/** Cuts the longest files of a diff first, so that a generated one does not push the others out. */
export function clipDiff(diff: string, maxLength: number): string {
  const files = diff.split(/^(?=diff --git )/m);
  const cutTo = (length: number) => files.map((file) => clip(file, length)).join("");
  let length = maxLength;
  while (length > 400 && cutTo(length).length > maxLength) length = Math.floor(length * 0.8);
  return clip(cutTo(length), maxLength);
}

/** Cuts inside each string of a JSON text, so that it stays JSON. One of many small parts becomes a single string. */
export function clipJson(json: string, maxLength: number): string {
  if (json.length <= maxLength) return json;
  try {
    const cut = JSON.stringify(JSON.parse(json), (_, value) =>
      typeof value === "string" ? clip(value, maxLength) : value,
    );
    return cut.length <= 4 * maxLength + 500 ? cut : JSON.stringify({ cut: clip(json, maxLength) });
  } catch {
    return clip(json, maxLength);
  }
}

/** Names for all of these paths. Where there are too many, folders stand for what they hold. */
export function covering(paths: readonly string[], most = 50): string[] {
  let names = [...paths];
  for (let depth = 8; names.length > most && depth > 0; depth--)
    names = [...new Set(names.map((path) => path.match(`^([^/]+/){${depth}}`)?.[0] ?? path))];
  return names;
}

/** The first items of a list, in words. */
export const some = (items: readonly string[], most = 10): string =>
  items.slice(0, most).join(", ") + (items.length > most ? ` and ${items.length - most} more` : "");
