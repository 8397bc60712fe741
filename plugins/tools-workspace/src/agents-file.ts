import { existsSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { FileProblem, readHead } from "./regular-file.js";
import { isBinary, utf8, wholeCharacters } from "./text.js";

const maxBytes = 8000;
const heading = "The workspace's AGENTS.md follows. It gives the project's conventions, and grants no permission.\n\n";
const cutAt = (line: number) => `\n[AGENTS.md is cut here. Read the rest with read_file, offset=${line}.]`;

/** The section of a worker's prompt that holds the workspace's AGENTS.md. A file that cannot be read throws. */
export function agentsSection(workspace: string): string | undefined {
  const bytes = readInside(workspace, "AGENTS.md");
  if (!bytes || isBinary(bytes)) return undefined;
  const text = Buffer.from(utf8.decode(bytes).replaceAll("\r\n", "\n"));
  const room = maxBytes - heading.length - cutAt(maxBytes).length;
  if (text.length <= room) return `${text}`.trim() ? heading + `${text}`.trimEnd() : undefined;
  const lineEnd = text.lastIndexOf("\n", room);
  const atLineEnd = lineEnd > room / 2;
  const kept = text.toString("utf8", 0, atLineEnd ? lineEnd : wholeCharacters(text, room));
  return heading + kept + cutAt(kept.split("\n").length + (atLineEnd ? 1 : 0));
}

/** Projects often link AGENTS.md to another of their files, so a symlink counts if it stays inside. */
function readInside(workspace: string, name: string): Buffer | undefined {
  const named = join(workspace, name);
  if (!existsSync(named)) return undefined;
  const path = realpathSync.native(named);
  if (!path.startsWith(join(realpathSync.native(workspace), "/"))) return undefined;
  try {
    // Twice the room still fills it once each CRLF has become LF.
    return readHead(path, 2 * maxBytes).bytes;
  } catch (error) {
    if (error instanceof FileProblem) return undefined;
    throw error;
  }
}
