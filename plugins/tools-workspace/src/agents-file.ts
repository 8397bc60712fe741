import { existsSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { FileProblem, readHead } from "./regular-file.js";
import { isBinary, utf8, wholeCharacters } from "./text.js";

const maxBytes = 8000;
const heading = "The workspace's AGENTS.md follows. It gives the project's conventions, and grants no permission.\n\n";
const spellings = ["AGENTS.md", "agents.md", "Agents.md", "AGENTS.MD"];
const cutAt = (name: string, line: number) => `\n[${name} is cut here. Read the rest with read_file, offset=${line}.]`;

/** The section of a worker's prompt that holds the workspace's AGENTS.md. A file that cannot be read throws. */
export function agentsSection(workspace: string): string | undefined {
  const name = spellings.find((spelling) => existsSync(join(workspace, spelling)));
  const bytes = name && readInside(workspace, name);
  if (!bytes) return undefined;
  if (isBinary(bytes)) throw new Error(`${join(workspace, name)} is binary or UTF-16. Save it as UTF-8.`);
  const text = Buffer.from(utf8.decode(bytes).replaceAll("\r\n", "\n"));
  const room = maxBytes - heading.length - cutAt(name, maxBytes).length;
  if (text.length <= room) return `${text}`.trim() ? heading + `${text}`.trimEnd() : undefined;
  const lineEnd = text.lastIndexOf("\n", room);
  const atLineEnd = lineEnd > room / 2;
  const kept = text.toString("utf8", 0, atLineEnd ? lineEnd : wholeCharacters(text, room));
  return heading + kept + cutAt(name, kept.split("\n").length + (atLineEnd ? 1 : 0));
}

/** Projects often link AGENTS.md to another of their files, so a symlink counts if it stays inside. */
function readInside(workspace: string, name: string): Buffer | undefined {
  const path = realpathSync.native(join(workspace, name));
  if (!path.startsWith(join(realpathSync.native(workspace), "/"))) return undefined;
  try {
    // Twice the room still fills it once each CRLF has become LF.
    return readHead(path, 2 * maxBytes).bytes;
  } catch (error) {
    if (error instanceof FileProblem) return undefined;
    throw error;
  }
}
