/** Characters that take no room, pass for a space or reorder text could hide part of an action. */
const invisible = /((?![\n\t ])[\p{Cc}\p{Z}\p{Cf}\p{Default_Ignorable_Code_Point}])/u;

export const inSight = (text: string) =>
  text
    .split(invisible)
    .map((part, index) => (index % 2 ? <mark key={index}>{`\\u{${part.codePointAt(0)?.toString(16)}}`}</mark> : part));

const diffLine = (line: string, index: number) => (
  <span key={index} class={{ "+": "added", "-": "removed" }[line.charAt(0)]}>
    {inSight(line)}
  </span>
);

/** Text that is never cut or scrolled, with every character in sight. */
export const ExactText = ({ text, isDiff }: { text: string; isDiff?: boolean }) => (
  <pre class="exact">{isDiff ? text.split(/(?<=\n)/).map(diffLine) : inSight(text)}</pre>
);

/** A path or a name that a model may have chosen. */
export const Name = ({ is }: { is: string }) => <code class="exact">{inSight(is.replaceAll("\n", "\\n"))}</code>;
