/** What a terminal would act on, or what reorders the text around it. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: finding them is the point
const unsafe = /[\u0000-\u0008\u000b-\u001f\u007f-\u009f\u2028-\u202e\u2066-\u2069]/g;

const escaped = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;

/** Everything that is printed or posted passes through this or `asJson`. */
export const harmless = (text: string): string => text.replaceAll("\r\n", "\n").replace(unsafe, escaped);

export const asJson = (value: unknown): string => JSON.stringify(value, null, 2).replace(unsafe, escaped);

/** Characters that take no room, or pass for a space, could hide part of what the operator consents to. */
export const visible = (text: string): string =>
  text.replace(
    /[\p{Cf}\p{Default_Ignorable_Code_Point}\r]|(?! )\p{Zs}/gu,
    (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`,
  );

/** Sets text in, so that no line of it can pass for one of Docket's own. */
export const indented = (text: string, by = 2): string => text.replace(/^(?=.)/gm, " ".repeat(by));

/** The same for a text that must be read exactly: a bar marks each line, empty ones too. */
export const barred = (text: string): string =>
  visible(text)
    .split("\n")
    .map((line) => `  | ${line}`)
    .join("\n");
