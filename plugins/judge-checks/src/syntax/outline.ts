import type { SyntaxNode } from "@lezer/common";
import { type Language, outermost, type Parsed, parse, replaced, textOf } from "./parse.js";

/** A test, or all of a file that lies outside its tests. */
export interface Piece {
  readonly name: string;
  /** Without comments, and with the insides of strings blanked. */
  readonly code: string;
  /** Its words and numbers, those in strings too. */
  readonly words: readonly string[];
  readonly vocabulary: ReadonlySet<string>;
  /** The rows of its tables of inputs. */
  readonly rows: number;
  /** It is a whole file, in a language with no parser here. */
  readonly isUnparsed?: boolean;
}

export interface Outline {
  readonly tests: readonly Piece[];
  readonly rest: Piece;
}

/** For each language, the name of the test that a node is. */
const testNameOf: Record<Language, (node: SyntaxNode, file: Parsed) => string | undefined> = {
  javascript(node, file) {
    if (node.name !== "CallExpression") return undefined;
    const isTest =
      /^[xf]?(it|test|specify|Deno\.test)(\.(?!describe|step|before|after|extend|use)\w+)*($|(?<=each|for|If)[(`])/;
    const title = node.getChild("ArgList")?.firstChild?.nextSibling;
    return isTest.test(textOf(file, node.firstChild)) ? textOf(file, title).replace(/["'`]/g, "") : undefined;
  },
  python(node, file) {
    const defined = node.name === "DecoratedStatement" ? node.getChild("FunctionDefinition") : node;
    const name = defined?.name === "FunctionDefinition" ? textOf(file, defined.getChild("VariableName")) : "";
    const owner = node.parent?.parent;
    if (!name.startsWith("test") || (owner && owner.name !== "ClassDefinition")) return undefined;
    const className = textOf(file, owner?.getChild("VariableName"));
    const isCollected =
      !owner || className.startsWith("Test") || owner.getChild("ArgList") || /Mixin|Base/.test(className);
    return isCollected ? `${className}${owner ? "." : ""}${name}` : undefined;
  },
  rust(node, file) {
    const defined = node.name === "AttributeItem" && node.getChild("FunctionItem");
    const isTest =
      defined && node.getChildren("Attribute").some((each) => /^#\[[\w:]*test(_case)?\b/.test(textOf(file, each)));
    return isTest ? textOf(file, defined.getChild("BoundIdentifier")) : undefined;
  },
  go(node, file) {
    const isFunction = node.name === "FunctionDecl" || node.name === "MethodDecl";
    const name = isFunction ? textOf(file, node.getChild("DefName") ?? node.getChild("FieldName")) : "";
    return /^(Test|Example|Fuzz)(?![a-z]|Main$)/.test(name) ? name : undefined;
  },
  java(node, file) {
    if (node.name !== "MethodDeclaration") return undefined;
    const name = textOf(file, node.getChild("Definition"));
    const isJUnit3 = name.startsWith("test") && /\bextends\s+TestCase\b/.test(file.text);
    return isJUnit3 || /@[\w.]*Test/.test(textOf(file, node.getChild("Modifiers"))) ? name : undefined;
  },
};

const isList = (node: SyntaxNode | null) => /^(ArrayExpression|ArrayInitializer|LiteralValue)$/.test(node?.name ?? "");

/** An entry of a list that feeds a test, and not of one that a test expects. */
function isRow(node: SyntaxNode, file: Parsed): boolean {
  if (!isList(node.parent) || !/^[A-Z]/.test(node.name) || node.name.endsWith("Comment")) return false;
  for (let above = node.parent?.parent; above; above = above.parent) {
    const start = file.text.slice(above.from, Math.min(above.to, above.from + 40));
    if (isList(above) || /^((const|let|var) )?(self\.)?(assert|expect|want)/.test(start)) return false;
    if (/^(Block|Body)$/.test(above.name)) break;
  }
  return true;
}

function pieceOf(name: string, code: string, plain: string, rows: number): Piece {
  const words = plain.match(/-?[\p{L}\p{N}_]+/gu) ?? [];
  // Long runs of white space would make the patterns that read this slow.
  const tight = code.replace(/\s+/g, (run) => (run.includes("\n") ? `\n${run.endsWith("\n") ? "" : " "}` : " "));
  return { name, code: tight, words, vocabulary: new Set(words), rows };
}

/** One that starts its line. A block that is never closed runs to the end. */
const comment = /^[ \t]*((#(?!\[|if 0|define)|\/\/).*|(\/\*|=begin)[\s\S]*?(\*\/|^=end|$(?![\s\S])))/gm;

const blank = (text: string) => text.replace(/[^\n]/g, " ");

/** A file's tests. In a language with no parser here, the whole file is the rest. */
export async function outlineOf(path: string, text: string): Promise<Outline> {
  const file = await parse(path, text);
  if (!file) {
    const code = text.replace(comment, "");
    return { tests: [], rest: { ...pieceOf("", code, code, 0), isUnparsed: true } };
  }
  // These comments are orders to Go's tools.
  const isOrder = (node: SyntaxNode) =>
    file.language === "go" && /^\/\/ ?(go:build|\+build|Output:)/.test(textOf(file, node));
  const comments = outermost(file, (node) => node.name.endsWith("Comment") && !isOrder(node));
  const strings = outermost(file, ({ name }) => /String(Literal)?$|^RegExp$/.test(name));
  const plain = replaced(text, comments, blank);
  const code = replaced(plain, strings, blank);
  const rows = outermost(file, (node) => isRow(node, file));
  const nameOf = (node: SyntaxNode) => testNameOf[file.language](node, file);
  const nodes = outermost(file, (node) => nameOf(node) !== undefined);
  const tests = nodes.map((node) => {
    const own = rows.filter(({ from }) => from >= node.from && from < node.to);
    return pieceOf(nameOf(node) ?? "", code.slice(node.from, node.to), plain.slice(node.from, node.to), own.length);
  });
  const withoutTests = (whole: string) => replaced(whole, nodes, () => "");
  const otherRows = tests.reduce((left, each) => left - each.rows, rows.length);
  const rest = pieceOf("", withoutTests(code), withoutTests(plain), otherRows);
  // In Python a later function of the same name takes the place of the first.
  return {
    tests: file.language === "python" ? [...new Map(tests.map((each) => [each.name, each])).values()] : tests,
    rest,
  };
}
