/** An edit's two texts, in the form of `Source.flat`. There a character is a byte, so only ASCII counts as space. */
export interface Edit {
  readonly oldText: string;
  readonly newText: string;
}

const indentOf = (line: string) => /^[ \t]*/.exec(line)?.[0] ?? "";
const squash = (line: string) => line.replace(/[ \t]+/g, " ").replace(/^ | $/g, "");
const unquoted = (text: string) => text.replace(/^(["'`])([\s\S]+)\1$/, "$2");
const unescaped = (text: string) => text.replaceAll("\\n", "\n").replaceAll("\\t", "\t");

/** The one run of whole lines that differs only in whitespace. The new lines take the file's indentation. */
function respaced(content: string, { oldText, newText }: Edit): Edit | undefined {
  const linesOf = (text: string) =>
    text
      .replace(/^\n+/, "")
      .replace(/(?<![ \t\n])[ \t\n]+$/, "")
      .split("\n");
  const [lines, wanted] = [content.split("\n"), linesOf(oldText)];
  const sought = `\n${wanted.map(squash).join("\n")}\n`;
  const squashed = `\n${lines.map(squash).join("\n")}\n`;
  const at = squashed.indexOf(sought);
  if (at === -1 || sought.trim() === "" || squashed.includes(sought, at + 1)) return undefined;
  const start = squashed.slice(0, at).split("\n").length - 1;
  const found = lines.slice(start, start + wanted.length);
  const indents = new Map(
    wanted.flatMap((line, index) => (line.trim() ? [[indentOf(line), indentOf(found[index] ?? "")]] : [])),
  );
  // The deepest known indentation that a new line begins with.
  const known = [...indents.keys()].sort((a, b) => b.length - a.length);
  const indented = linesOf(newText).map((line) => {
    const given = known.find((indent) => line.startsWith(indent));
    return given === undefined || line === "" ? line : indents.get(given) + line.slice(given.length);
  });
  return { oldText: found.join("\n"), newText: indented.join("\n") };
}

/** The edit that was meant by one whose `oldText` is not in the content, if it has only one reading. */
export function meantEdit(content: string, edit: Edit): Edit | undefined {
  if (edit.oldText === "") {
    // Nothing to replace is how a model asks to add.
    const [before, after] = [content.endsWith("\n") ? "" : "\n", edit.newText.endsWith("\n") ? "" : "\n"];
    const isNew = content !== "" && edit.newText !== "" && !edit.newText.includes(content.trim());
    return isNew ? { oldText: content, newText: content + before + edit.newText + after } : undefined;
  }
  for (const tidy of [unquoted, unescaped]) {
    const tidied = { oldText: tidy(edit.oldText), newText: tidy(edit.newText) };
    if (content.includes(tidied.oldText)) return tidied;
  }
  return respaced(content, edit);
}
