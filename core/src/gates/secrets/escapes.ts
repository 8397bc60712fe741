import { unescape as decode } from "node:querystring";

/** How ordinary programs write a secret when they print a URL, a shell's variables, JSON or HTML. */

export const escaped = (text: string): string =>
  text.replace(/[^\w]/g, (character) => (character < "\x80" ? `\\${character}` : character));

function formsOf(sign: string): string {
  const percent = Buffer.from(sign).toString("hex").replace(/../g, "%$&");
  const unicode = sign.replace(/[\s\S]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
  const forms = [`\\${sign}`, `'\\${sign}'`, `'"${sign}"'`, percent, percent.toUpperCase(), unicode, sign];
  return `(?:&#?\\w{2,6};|${[...forms, ...(sign === " " ? ["+"] : [])].map(escaped).join("|")})`;
}

/** Finds the value however its signs are escaped. Undefined if it has none that a program would escape. */
export function escapedForms(value: string): RegExp | undefined {
  if (/^[\w.-]*$/.test(value) || value.length > 200) return undefined;
  return new RegExp(value.replace(/\W/gu, formsOf), "g");
}

/** A password in a URL is written so, and the program that reads it has the plain one. */
export const withoutPercent = (value: string): string => (/%[\da-f]{2}/i.test(value) ? decode(value) : value);

/** The logins in `Authorization: Basic` headers, as `curl -v` prints them. */
export const basicLogin = /(?<=\bBasic )[A-Za-z\d+/]{12,2000}={0,2}/g;
