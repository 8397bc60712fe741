import { Lexer, type MarkedToken, type Token } from "marked";
import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";
import { Table } from "./basics.js";
import { inSight } from "./exact-text.js";

/** Longer text is shown as it is, since some Markdown takes quadratic time to read. */
const maxLength = 50_000;
/** A table's short rows are filled up to its width, so a few kilobytes can make millions of cells. */
const maxCells = 50_000;

function mayBeHugeTable(text: string): boolean {
  const lines = text.split(/\r\n?|\n/);
  return lines.some((line) => /^[\s>|:-]+$/.test(line) && line.split("|").length * lines.length > maxCells);
}

const all = (tokens: readonly Token[] = []): ComponentChildren[] => tokens.map((token) => one(token as MarkedToken));

/** A link's words could lie about where it leads, so only its address is the link, and `dir` stops them from reversing it. */
function link(href: string, words: ComponentChildren) {
  const url = URL.parse(href);
  const isWeb = (url?.protocol === "https:" || url?.protocol === "http:") && !url.username && !url.password;
  const address = isWeb ? (
    <a href={url.href} target="_blank" rel="noreferrer" dir="ltr">
      {url.href}
    </a>
  ) : (
    href
  );
  return words ? [words, " (", address, ")"] : address;
}

/** Elements are made from tokens, and never from HTML. A token that has no case here, such as HTML or an image, is text. */
function one(token: MarkedToken): ComponentChildren {
  switch (token.type) {
    case "space":
      return null;
    case "paragraph":
      return <p>{all(token.tokens)}</p>;
    // Not a heading of the page, whose outline is Docket's own.
    case "heading":
      return <p class="heading">{all(token.tokens)}</p>;
    case "blockquote":
      return <blockquote>{all(token.tokens)}</blockquote>;
    case "list": {
      const items = token.items.map((item, index) => <li key={index}>{all(item.tokens)}</li>);
      return token.ordered ? <ol start={Number(token.start)}>{items}</ol> : <ul>{items}</ul>;
    }
    case "checkbox":
      return token.checked ? "☑ " : "☐ ";
    case "table": {
      const cells = (row: typeof token.header) => row.map(({ text, tokens }) => text && all(tokens));
      return <Table label="" head={cells(token.header)} rows={token.rows.map(cells)} />;
    }
    case "code":
      return <pre>{inSight(token.text)}</pre>;
    case "codespan":
      return <code>{inSight(token.text)}</code>;
    case "strong":
      return <strong>{all(token.tokens)}</strong>;
    case "em":
      return <em>{all(token.tokens)}</em>;
    case "del":
      return <del>{all(token.tokens)}</del>;
    case "link":
      return link(token.href, token.href.endsWith(token.text) ? null : all(token.tokens));
    case "hr":
      return <hr />;
    case "br":
      return <br />;
    case "escape":
      return token.text;
    case "text":
      return token.tokens ? all(token.tokens) : token.text;
    default:
      return <span class="text">{token.raw}</span>;
  }
}

function rendered(text: string): ComponentChildren {
  try {
    if (text.length <= maxLength && !mayBeHugeTable(text)) return all(new Lexer({ gfm: true, breaks: true }).lex(text));
  } catch {
    // It is nested too deeply.
  }
  return <p class="text">{text}</p>;
}

export const Markdown = ({ text }: { text: string }) => (
  <div class="markdown">{useMemo(() => rendered(text), [text])}</div>
);
