/** What a terminal would act on, or what reorders the text around it. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: finding them is the point
const unsafe = /[\u0000-\u0008\u000b-\u001f\u007f-\u009f\u2028-\u202e\u2066-\u2069]/g;

const escaped = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;

/** Everything that the command prints passes through this or `asJson`. */
export const harmless = (text: string): string => text.replaceAll("\r\n", "\n").replace(unsafe, escaped);

export const asJson = (value: unknown): string => JSON.stringify(value, null, 2).replace(unsafe, escaped);

export function oneLine(text: string, maxLength = 100): string {
  const line = text
    .slice(0, maxLength * 4)
    .replace(/\s+/g, " ")
    .trim();
  return line.length > maxLength ? `${line.slice(0, maxLength - 1)}…` : line;
}

/** Sets text in, so that no line of it can pass for one of Docket's own. */
export const indented = (text: string, by = 2): string => text.replace(/^(?=.)/gm, " ".repeat(by));

export const count = (number: number, thing: string): string =>
  `${number.toLocaleString("en-US")} ${thing}${number === 1 ? "" : "s"}`;

export function table(rows: readonly (readonly string[])[]): string {
  const widths = (rows[0] ?? []).map((_, column) =>
    rows.reduce((width, row) => Math.max(width, row[column]?.length ?? 0), 0),
  );
  const line = (row: readonly string[]) => row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join("  ");
  return rows.map((row) => line(row).trimEnd()).join("\n");
}
