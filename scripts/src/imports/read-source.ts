import { type Expression, parseSync, type Span, Visitor } from "oxc-parser";

export interface Import {
  readonly line: number;
  /** Absent when it is worked out at run time. */
  readonly specifier: string | undefined;
  /** Nothing of it is left in the built file. `import { type A }` leaves an import behind, so it does not count. */
  readonly typesOnly: boolean;
  /** `*` stands for the whole module. */
  readonly names: readonly string[];
}

/** A use of I/O, the clock or randomness that needs no import, such as `Date.now()`. */
export interface Effect {
  readonly line: number;
  readonly name: string;
}

export const sourceExtension = /\.[cm]?[jt]sx?$/;

/** The package that an import names, such as `@a/b` for `@a/b/c`. */
export const packageOf = (specifier: string) => specifier.split("/", specifier.startsWith("@") ? 2 : 1).join("/");

const impureGlobals = new Set(
  "process globalThis console performance crypto fetch WebSocket setTimeout setInterval setImmediate".split(" "),
);
const impureMembers = new Set(["Date.now", "Math.random"]);

function textOf(node: Expression | { type: "SpreadElement" } | undefined): string | undefined {
  if (node?.type === "Literal" && typeof node.value === "string") return node.value;
  return node?.type === "TemplateLiteral" && node.expressions.length === 0 ? node.quasis[0]?.value.raw : undefined;
}

/** The path in `new URL("…", import.meta.url)`. */
export interface FileUrl {
  readonly line: number;
  readonly specifier: string;
}

export function readSource(file: string, text: string): { imports: Import[]; effects: Effect[]; urls: FileUrl[] } {
  const { program, errors } = parseSync(file, text);
  if (errors[0]) throw new Error(`${file} cannot be parsed: ${errors[0].message}`);

  const imports: Import[] = [];
  const effects: Effect[] = [];
  const urls: FileUrl[] = [];
  const lineOf = ({ start }: Span) => text.slice(0, start).split("\n").length;
  const add = (node: Span, specifier: string | undefined, typesOnly: boolean, names = ["*"]) =>
    void imports.push({ line: lineOf(node), specifier, typesOnly, names });
  const effect = (node: Span, name: string) => void effects.push({ line: lineOf(node), name });

  new Visitor({
    ImportDeclaration(node) {
      const names = node.specifiers.map((each) =>
        each.type === "ImportSpecifier" && each.imported.type === "Identifier" ? each.imported.name : "*",
      );
      add(node, node.source.value, node.importKind === "type", names.length > 0 ? names : undefined);
    },
    ExportNamedDeclaration(node) {
      if (node.source) add(node, node.source.value, node.exportKind === "type");
    },
    ExportAllDeclaration: (node) => add(node, node.source.value, node.exportKind === "type"),
    ImportExpression: (node) => add(node, textOf(node.source), false),
    TSImportType: (node) => add(node, node.source.value, true),
    TSExternalModuleReference: (node) => add(node, node.expression.value, false),
    CallExpression({ callee, arguments: [first], ...node }) {
      const called = callee.type === "CallExpression" ? callee.callee : callee;
      if (called.type !== "Identifier") return;
      const requires = called.name === (called === callee ? "require" : "createRequire");
      if (requires) add(node, textOf(first), false);
      if (impureGlobals.has(called.name) || called.name === "Date") effect(node, `${called.name}()`);
    },
    NewExpression({ callee, arguments: given, ...node }) {
      if (callee.type !== "Identifier") return;
      const [path, base] = [textOf(given[0]), given[1]];
      const isFromHere = base?.type === "MemberExpression" && base.object.type === "MetaProperty";
      if (callee.name === "URL" && path && isFromHere) urls.push({ line: lineOf(node), specifier: path });
      const readsClock = callee.name === "Date" && given.length === 0;
      if (readsClock || impureGlobals.has(callee.name)) effect(node, `new ${callee.name}()`);
    },
    VariableDeclarator({ init, ...node }) {
      if (init?.type === "Identifier" && impureGlobals.has(init.name)) effect(node, init.name);
    },
    MemberExpression({ object, property, ...node }) {
      if (object.type !== "Identifier") return;
      const name = property.type === "Identifier" ? `${object.name}.${property.name}` : object.name;
      if (impureGlobals.has(object.name) || impureMembers.has(name)) effect(node, name);
    },
  }).visit(program);
  return { imports, effects, urls };
}
