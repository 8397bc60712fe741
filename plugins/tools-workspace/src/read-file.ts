import { isUtf8 } from "node:buffer";
import { closeSync } from "node:fs";
import { setImmediate } from "node:timers/promises";
import type { Tool, ToolResult } from "@docket-agent/core";
import { checkImage } from "@docket-agent/kit/image";
import * as z from "zod";
import { count, pathAliases, toolArguments } from "./arguments.js";
import { failureWithFiles } from "./failure.js";
import { FileProblem, type OpenFile, openRegular, readAt } from "./regular-file.js";
import type { Scanner } from "./scan/scanner.js";
import { versionOf } from "./seen.js";
import { isBinary, newline, pageBytes, plural, sizeOf, utf8, wholeCharacters } from "./text.js";

const input = toolArguments(
  {
    path: z.string(),
    offset: count.describe("First line, from 1"),
    limit: count.describe("Most lines"),
    column: count,
  },
  { aliases: { ...pathAliases, start_line: "offset" } },
);
type Input = z.infer<typeof input>;

const scanBytes = 256 * 1024;
const [leastPageBytes, notesLength] = [200, 200];
/** With more pages than this to come, reading on is the slow way to find a line. */
const manyPages = 3;

export const readFile = (scanner: Scanner): Tool<Input> => ({
  name: "read_file",
  description: "Read a text or image file. Paths start at the workspace. A long file comes in pages.",
  input,
  access: ({ path }) => ({ type: "read", path }),
  async run(request, context) {
    const { target, signal, maxShown = Number.POSITIVE_INFINITY } = context;
    const maxBytes = Math.min(pageBytes, Math.max(leastPageBytes, maxShown - notesLength));
    let file: OpenFile | undefined;
    try {
      file = openRegular(target);
      const head = windowAt(file, 0);
      const version = versionOf(file, head);
      if (isBinary(head)) return readImage(file, head);
      const { text, from, to } = await readPage(file, head, request, maxBytes, signal);
      return { text, seen: { version, from, to } };
    } catch (error) {
      return failureWithFiles(request.path, error, scanner, context);
    } finally {
      if (file) closeSync(file.fd);
    }
  },
});

const windowAt = ({ fd, stats }: OpenFile, position: number) =>
  readAt(fd, position, Math.min(stats.size - position, pageBytes + 1));

function readImage({ fd, stats: { size } }: OpenFile, head: Buffer): ToolResult {
  const found = checkImage(head, size, () => readAt(fd, 0, size));
  if (!found) {
    const readable = "Only UTF-8 text, and PNG, JPEG, GIF and WebP images, can be read.";
    throw new FileProblem(`is binary or UTF-16 (${sizeOf(size)}). ${readable}`);
  }
  if ("problem" in found) throw new FileProblem(`is ${found.problem}`);
  return { text: found.label, images: [found.image] };
}

/** `from` and `to` are positions in bytes. */
async function readPage(
  file: OpenFile,
  head: Buffer,
  request: Input,
  maxBytes: number,
  signal: AbortSignal,
): Promise<{ text: string; from: number; to: number }> {
  const { size } = file.stats;
  if (size === 0) return { text: "[The file is empty.]", from: 0, to: 0 };

  const first = request.offset || 1;
  const column = request.column || 1;
  const start = first === 1 && column === 1 ? 0 : await seek(file, first, column, signal);
  const window = start === 0 ? head : windowAt(file, start);
  let page = cutPage(window, maxBytes, request.limit);
  const notes: string[] = [];
  if (!isUtf8(page.bytes)) {
    // U+FFFD takes three bytes for each one that it stands for.
    if (Buffer.byteLength(page.bytes.toString()) > maxBytes) {
      page = cutPage(window, Math.floor(maxBytes / 3), request.limit);
    }
    notes.push("[Bytes that are not UTF-8 show as \uFFFD. edit_file keeps them; write_file would lose them.]");
  }

  const left = size - start - page.bytes.length;
  const last = first + page.lines - 1;
  if (left === 0) {
    if (start > 0) notes.push(`[Lines ${first}-${last}, the end of the file.]`);
  } else if (page.bytes.at(-1) === newline) {
    notes.push(`[Lines ${first}-${last}; ${sizeOf(left)} more. Continue with offset=${last + 1}.]`);
    if (maxBytes < pageBytes && left > maxBytes * manyPages)
      notes.push("[To find one line, call search with a pattern.]");
  } else {
    notes.push(`[Line ${first} is cut. Continue with offset=${first}, column=${column + page.bytes.length}.]`);
  }
  return { text: [utf8.decode(page.bytes), ...notes].join("\n"), from: start, to: start + page.bytes.length };
}

/** As many whole lines as fit, or else the start of the first. A window within `maxBytes` ends the file. */
function cutPage(window: Buffer, maxBytes: number, maxLines: number | undefined): { bytes: Buffer; lines: number } {
  let end = 0;
  let lines = 0;
  while (end < window.length && (!maxLines || lines < maxLines)) {
    const next = window.indexOf(newline, end) + 1 || window.length;
    if (next > maxBytes) break;
    end = next;
    lines++;
  }
  return { bytes: window.subarray(0, end || wholeCharacters(window, maxBytes)), lines };
}

/** The position of a line and a column in bytes. It holds one chunk at a time, and yields between chunks. */
async function seek({ fd, stats }: OpenFile, line: number, column: number, signal: AbortSignal): Promise<number> {
  let current = 1;
  let lineStart = 0;
  const pastLineEnd = () => new FileProblem(`has no column ${column} in line ${line}. Leave column out.`);
  for (let position = 0; position < stats.size; position += scanBytes) {
    if (position > 0) await setImmediate(undefined, { signal });
    const chunk = readAt(fd, position, Math.min(scanBytes, stats.size - position));
    for (let at = chunk.indexOf(newline); at !== -1; at = chunk.indexOf(newline, at + 1)) {
      if (current === line) {
        if (position + at < lineStart + column - 1) throw pastLineEnd();
        break;
      }
      current++;
      lineStart = position + at + 1;
    }
    if (current === line && lineStart + column <= position + chunk.length) return lineStart + column - 1;
  }
  const lines = lineStart === stats.size ? current - 1 : current;
  throw line <= lines
    ? pastLineEnd()
    : new FileProblem(`has ${plural(lines, "line")}; offset ${line} is past its end.`);
}
