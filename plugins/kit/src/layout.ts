import { sliceWhole } from "./text.js";

/** Reads only the start of a long text. Whatever is left out, an ellipsis says so. */
export function oneLine(text: string, maxLength = 100): string {
  const start = text.trim().slice(0, maxLength * 4);
  const line = start.replace(/\s+/g, " ");
  if (line.length <= maxLength && start.length === text.trim().length) return line;
  return `${sliceWhole(line, 0, maxLength - 1)}…`;
}

/** A whole number with commas. The first `toLocaleString` in a process takes as long as a sandboxed command. */
export const grouped = (number: number): string => `${number}`.replace(/\B(?=(\d{3})+$)/g, ",");

export const count = (number: number, thing: string): string => `${grouped(number)} ${thing}${number === 1 ? "" : "s"}`;

export function table(rows: readonly (readonly string[])[]): string {
  const widths = (rows[0] ?? []).map((_, column) =>
    rows.reduce((width, row) => Math.max(width, row[column]?.length ?? 0), 0),
  );
  const line = (row: readonly string[]) => row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join("  ");
  return rows.map((row) => line(row).trimEnd()).join("\n");
}
