import { readFileSync, statSync } from "node:fs";
import { isMap, isNode, isScalar, isSeq, LineCounter, parseDocument, visit } from "yaml";
import { codedError, failureOf } from "../contract/errors.js";

export type Path = readonly PropertyKey[];
export type SourceCode = "config_invalid" | "input_invalid";

/** Something that a user wrote, able to say where each part of it stands. */
export interface Source {
  readonly code: SourceCode;
  readonly value: unknown;
  /** `file:line` of the path, or of as much of it as exists. */
  locate(path: Path): string;
}

export function readText(file: string, maxBytes: number, code: SourceCode): string {
  try {
    if (statSync(file).size > maxBytes) throw new Error(`it is past the limit of ${maxBytes} bytes`);
    return new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(file)).replace(/\r\n?/g, "\n");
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

/** Reads YAML, and so JSON too. */
export function parseYaml(text: string, file: string, code: SourceCode): Source {
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, prettyErrors: false, merge: true });
  const at = (offset: number) => `${file}:${lineCounter.linePos(offset).line}`;
  const [fault] = [...document.errors, ...document.warnings];
  if (fault) {
    const hints: Record<string, string> = {
      MULTIPLE_DOCS: "A file holds one document; remove the second `---`",
      BLOCK_AS_IMPLICIT_KEY: 'A value that holds ": " needs quotes around it',
    };
    const line = text.split("\n", lineCounter.linePos(fault.pos[0]).line).at(-1) ?? "";
    throw codedError(code, `${at(fault.pos[0])}: ${pastedFault(line) ?? hints[fault.code] ?? fault.message}.`);
  }
  visit(document, {
    Scalar(_, { type, value, range }) {
      // YAML reads "Fix bug #12" as "Fix bug" and a comment, which is rarely what was meant.
      const after = range ? text.slice(range[1], range[1] + 80) : "";
      if (type === "PLAIN" && typeof value === "string" && /^[ \t]+#[^\s#]/.test(after)) {
        const advice = 'Put the value in quotes if it goes on, or write "# " to start a comment';
        throw codedError(code, `${at(range?.[0] ?? 0)}: The text after "#" would be dropped. ${advice}.`);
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
