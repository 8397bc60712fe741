/** `text.slice(start, end)`, without the half of a character that a cut may leave at either end. */
export const sliceWhole = (text: string, start: number, end?: number): string =>
  text.slice(start, end).replace(/^[\udc00-\udfff]|[\ud800-\udbff]$/g, "");

/** Keeps the start of a long text. The ellipsis counts towards `maxLength`. */
export const truncate = (text: string, maxLength: number): string =>
  text.length > maxLength ? `${sliceWhole(text, 0, maxLength - 1)}…` : text;

/** One argument for `sh`, in quotes only if it needs them. */
export const shellWord = (word: string): string =>
  /^[\w./@:+-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;

/** A command line for `sh` that has exactly these arguments. */
export const shellLine = (words: readonly string[]): string => words.map(shellWord).join(" ");
