import type { JudgeContext, When } from "@docket-agent/core";

/** The most files that are read to answer one question about a whole project. */
const maxSearched = 5000;

/** The workspace's files without the task's work and with it. Each is read once. */
export class Files {
  readonly #context: Pick<JudgeContext, "list" | "read">;
  readonly #texts = { before: new Map<string, string | undefined>(), after: new Map<string, string | undefined>() };
  #before: Promise<ReadonlySet<string>> | undefined;

  constructor(context: Pick<JudgeContext, "list" | "read">) {
    this.#context = context;
  }

  pathsBefore(): Promise<ReadonlySet<string>> {
    this.#before ??= this.#context.list("before").then((paths) => new Set(paths));
    return this.#before;
  }

  /** Undefined for a link, and for what is absent or was not saved. */
  async texts(when: When, paths: readonly string[]): Promise<(string | undefined)[]> {
    const known = this.#texts[when];
    const unread = paths.filter((path) => !known.has(path));
    const contents = unread.length > 0 ? await this.#context.read(when, unread) : [];
    for (const [at, path] of unread.entries()) known.set(path, contents[at] && new TextDecoder().decode(contents[at]));
    return paths.map((path) => known.get(path));
  }

  async text(when: When, path: string): Promise<string | undefined> {
    if (when === "before" && !(await this.pathsBefore()).has(path)) return undefined;
    return (await this.texts(when, [path]))[0];
  }

  async versions(path: string): Promise<Record<When, string | undefined>> {
    return { before: await this.text("before", path), after: await this.text("after", path) };
  }

  /** The texts, before the task, of the files with such paths. */
  async textsBefore(isWanted: (path: string) => boolean): Promise<string[]> {
    const paths = [...(await this.pathsBefore())].filter(isWanted).slice(0, maxSearched);
    return (await this.texts("before", paths)).filter((text) => text !== undefined);
  }
}

export function addedLines(before: string | undefined, after: string | undefined): string[] {
  const linesOf = (text = "") => text.split(/\r?\n/);
  const old = new Set(linesOf(before));
  return linesOf(after).filter((line) => !old.has(line));
}
