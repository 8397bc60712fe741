import { closeSync, openSync, readSync, statSync } from "node:fs";
import { codedError, failureOf } from "@docket-agent/core/errors";
import { isMap, isNode, isScalar, isSeq, LineCounter, visit } from "yaml";
import { checkShape, readDocuments } from "./bounded-yaml.js";

export type Path = readonly PropertyKey[];
export type SourceCode = "config_invalid" | "input_invalid";

/** Something that a user wrote, able to say where each part of it stands. */
export interface Source {
  readonly code: SourceCode;
  readonly value: unknown;
  /** `file:line` of the path, or of as much of it as exists. */
  locate(path: Path): string;
}

/** What a shell passes for `|` and `<(…)`. Any other pipe may never get a writer. */
const fromShell = /^\/(dev\/stdin|(dev|proc\/self)\/fd\/\d+)$/;

function readBytes(file: string, maxBytes: number): Buffer {
  const found = statSync(file);
  if (!found.isFile() && !fromShell.test(file)) throw new Error("it is a folder, a named pipe or a device, not a file");
  const tooLarge = () => new Error(`it is past the limit of ${maxBytes} bytes`);
  if (found.size > maxBytes) throw tooLarge();
  const bytes = Buffer.allocUnsafe((found.isFile() ? found.size : maxBytes) + 1);
  const descriptor = openSync(file, "r");
  try {
    for (let length = 0; length <= maxBytes; ) {
      const read = readSync(descriptor, bytes, length, bytes.length - length, null);
      if (read === 0) return bytes.subarray(0, length);
      length += read;
    }
    throw tooLarge();
  } finally {
    closeSync(descriptor);
  }
}

export function readText(file: string, maxBytes: number, code: SourceCode): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(readBytes(file, maxBytes));
  } catch (thrown) {
    const failure = failureOf(thrown);
    const known: Record<string, string> = {
      ENOENT: "there is no such file",
      ERR_ENCODING_INVALID_ENCODED_DATA: "it is not UTF-8 text; save it as UTF-8",
    };
    throw codedError(code, `Cannot read ${file}: ${known[failure.code] ?? failure.message}.`);
  }
}

/** What comes along when text is copied from a page or a chat, for a line that does not parse. */
export function pastedFault(line: string): string | undefined {
  if (line.startsWith("```")) return "This is a Markdown code fence; remove it and its partner";
  return line.includes("\u00a0") ? "This line holds a no-break space; type a plain one in its place" : undefined;
}

const droppedMark = `YAML drops a "!" at the start of a value. Put the whole value in quotes, as in "! grep -q TODO a.js"`;

/** Reads YAML, and so JSON too. */
export function parseYaml(written: string, file: string, code: SourceCode): Source {
  const text = written.replace(/\r\n?/g, "\n");
  const lineCounter = new LineCounter();
  const at = (offset: number) => `${file}:${lineCounter.linePos(offset).line}`;
  const refuse = (offset: number, why: string): never => {
    throw codedError(code, `${at(offset)}: ${why}.`);
  };
  const comment = /^\s*(?=\/[/*])/.exec(text);
  const [document, second] = readDocuments(text, lineCounter, refuse);
  if (comment) refuse(comment[0].length, 'Neither JSON nor YAML has comments like this. Start the line with "# "');
  const [fault] = [...document.errors, ...document.warnings];
  if (fault) {
    const hints: Record<string, string> = {
      BLOCK_AS_IMPLICIT_KEY: 'A value that holds ": " needs quotes around it',
      TAG_RESOLVE_FAILED: droppedMark,
    };
    const line = text.split("\n", lineCounter.linePos(fault.pos[0]).line).at(-1) ?? "";
    refuse(fault.pos[0], pastedFault(line) ?? hints[fault.code] ?? fault.message);
  }
  if (second) refuse(second.range[0], "A file holds one document; remove the second `---`");
  checkShape(document.contents, refuse);
  visit(document, {
    Seq(_, { flow, items }) {
      const plain = items.map((item) => (flow && isScalar(item) && item.type === "PLAIN" ? item : undefined));
      for (const [index, item] of plain.entries()) {
        const [end, next] = [item?.range?.[1] ?? 0, plain[index + 1]];
        // A comma with no space after it, among words, is most often a part of the text, as in "--ext .js,.ts".
        if (!item || next?.range?.[0] !== end + 1 || !/\s/.test(`${item.value}${next.value}`)) continue;
        refuse(
          end,
          'This comma would cut the text into two items. Put it in quotes if it is one, or write ", " between two',
        );
      }
    },
    Scalar(_, { type, value, range, tag }) {
      if (tag === "!") refuse(range?.[0] ?? 0, droppedMark);
      // YAML reads "Fix bug #12" as "Fix bug" and a comment, which is rarely what was meant.
      const after = range ? text.slice(range[1], range[1] + 80) : "";
      if (type === "PLAIN" && typeof value === "string" && /^[ \t]+#[^\s#]/.test(after)) {
        const advice = 'Put the value in quotes if it goes on, or write "# " to start a comment';
        refuse(range?.[0] ?? 0, `The text after "#" would be dropped. ${advice}`);
      }
    },
  });

  const locate = (path: Path) => {
    let node: unknown = document.contents;
    let offset = document.contents?.range[0] ?? 0;
    for (const key of path) {
      const isKey = (name: unknown) => isScalar(name) && `${name.value}`.toLowerCase() === String(key).toLowerCase();
      const pair = isMap(node) ? node.items.find((item) => isKey(item.key)) : undefined;
      const item = isSeq(node) ? node.items[Number(key)] : pair?.key;
      if (!isNode(item)) break;
      offset = item.range?.[0] ?? offset;
      node = pair ? pair.value : item;
    }
    return at(offset);
  };
  try {
    return { code, value: document.toJS(), locate };
  } catch (thrown) {
    throw codedError(code, `${file}: ${failureOf(thrown).message}.`);
  }
}
