import pLimit from "p-limit";
import type { Files } from "./files.js";
import { pack, type Segment, termsFound, unpack, type Words } from "./segment.js";
import type { Row } from "./tasks.js";

/** Making a segment of this size holds the host up for about a tenth of a second. */
const maxPerSegment = { tasks: 2048, characters: 4_000_000 };

type Saved = Segment & { readonly name: string };
type Place = { readonly file: Saved; readonly at: number };

/** Whether a task has every term, or undefined if the index lacks that task as it now is. */
export type Matcher = (row: Row) => boolean | undefined;

/** The words of each task. New ones wait in memory until they are saved as a segment. */
export class WordIndex {
  readonly #files: Files;
  readonly #saved = new Map<string, Saved>();
  readonly #places = new Map<string, Place>();
  readonly #unsaved = new Map<string, Words>();
  #unsavedCharacters = 0;
  /** Tasks that are about to leave the ledger, and can still be read from it. */
  readonly #leaving = new Set<string>();
  #notice: string | undefined;
  readonly #inTurn = pLimit(1);

  constructor(files: Files) {
    this.#files = files;
  }

  get isFull(): boolean {
    return this.#unsaved.size >= maxPerSegment.tasks || this.#unsavedCharacters >= maxPerSegment.characters;
  }

  get isEmpty(): boolean {
    return this.#saved.size + this.#unsaved.size === 0;
  }

  ids(): string[] {
    return [...this.#places.keys(), ...this.#unsaved.keys(), ...this.#leaving];
  }

  has(row: Row): boolean {
    return this.#find(row) !== undefined;
  }

  add(words: Words): void {
    if (this.#leaving.has(words.id)) return;
    this.#unsaved.set(words.id, words);
    this.#unsavedCharacters += words.text.length;
  }

  /** For one search, which scans each segment at most once. */
  matcher(terms: readonly string[]): Matcher {
    const counts = new Map<Saved, Uint16Array>();
    return (row) => {
      const found = this.#find(row);
      if (!found) return undefined;
      if ("text" in found) return terms.every((term) => found.text.includes(term));
      if (!counts.has(found.file)) counts.set(found.file, termsFound(found.file, terms));
      return counts.get(found.file)?.[found.at] === terms.length;
    };
  }

  /** Takes in what other processes have saved and forgotten. */
  look(): Promise<void> {
    return this.#inTurn(() => this.#look());
  }

  save(): Promise<void> {
    return this.#inTurn(async () => {
      if (this.#unsaved.size === 0) return;
      await this.#look();
      await this.#rewrite(this.#toMerge());
    });
  }

  /** When it resolves, no file has the tasks' words. `areGone` once the ledger no longer has them either. */
  forget(ids: readonly string[], areGone: boolean): Promise<void> {
    const named = new Set(ids);
    for (const id of ids) this.#leaving.add(id);
    return this.#inTurn(async () => {
      for (const id of ids) this.#unsaved.delete(id);
      await this.#files.giveNotice(areGone ? [] : ids);
      await this.#look();
      await this.#rewrite([...this.#saved.values()].filter((file) => file.ids.some((id) => named.has(id))));
      await this.#files.sync();
      if (areGone) for (const id of ids) this.#leaving.delete(id);
    });
  }

  async #look(): Promise<void> {
    const notice = await this.#files.notice();
    if (notice !== this.#notice) {
      this.#unsaved.clear();
      for (const id of notice.split(" ").slice(1)) this.#leaving.add(id);
    }
    this.#notice = notice;
    const names = new Set(await this.#files.names());
    for (const file of this.#saved.values()) if (!names.delete(file.name)) this.#unload(file);
    for (const name of names) {
      const segment = await this.#files.read(name);
      if (segment) this.#load(name, segment);
      else await this.#files.remove(name);
    }
  }

  #find({ id, createdAt, revision }: Row): Words | Place | undefined {
    const words = this.#unsaved.get(id);
    if (words) return words.revision === revision && words.createdAt === createdAt ? words : undefined;
    const place = this.#places.get(id);
    return place?.file.revisions[place.at] === revision && place.file.createdAt[place.at] === createdAt
      ? place
      : undefined;
  }

  #load(name: string, segment: Segment): void {
    const [file, { ids, revisions }] = [{ ...segment, name }, segment];
    this.#saved.set(name, file);
    for (const [at, id] of ids.entries()) {
      const other = this.#places.get(id);
      if ((other?.file.revisions[other.at] ?? 0) <= (revisions[at] ?? 0)) this.#places.set(id, { file, at });
    }
  }

  #unload(file: Saved): void {
    this.#saved.delete(file.name);
    for (const id of file.ids) if (this.#places.get(id)?.file === file) this.#places.delete(id);
  }

  #isInUse(file: Saved, id: string): boolean {
    return this.#places.get(id)?.file === file && !this.#unsaved.has(id) && !this.#leaving.has(id);
  }

  /** Segments that are mostly out of date, and those that are small while there is room for them. */
  #toMerge(): Saved[] {
    let room = this.isFull ? 0 : maxPerSegment.tasks - this.#unsaved.size;
    return [...this.#saved.values()].filter((file) => {
      const inUse = file.ids.filter((id) => this.#isInUse(file, id)).length;
      const isSmall = inUse < maxPerSegment.tasks / 4 && file.postings.length < maxPerSegment.characters / 32;
      if (inUse * 2 >= file.ids.length && !(isSmall && inUse <= room)) return false;
      room -= inUse;
      return true;
    });
  }

  /** Saves the unsaved words with what is still in use of these segments, and removes those. */
  async #rewrite(old: readonly Saved[]): Promise<void> {
    const tasks = [...this.#unsaved.values()];
    this.#unsavedCharacters = 0;
    for (const file of old) {
      tasks.push(...unpack(file).filter(({ id }) => this.#isInUse(file, id)));
      if (tasks.length >= maxPerSegment.tasks / 2) await this.#write(tasks.splice(0));
    }
    await this.#write(tasks);
    for (const file of old) {
      this.#unload(file);
      await this.#files.remove(file.name);
    }
  }

  async #write(tasks: readonly Words[]): Promise<void> {
    for (let from = 0; from < tasks.length; from += 2 * maxPerSegment.tasks) {
      const some = tasks.slice(from, from + 2 * maxPerSegment.tasks);
      const segment = pack(some);
      const name = await this.#files.write(segment);
      // Another process has forgotten tasks meanwhile, and may not have seen this file.
      if ((await this.#files.notice()) !== this.#notice) await this.#files.remove(name);
      else this.#load(name, segment);
      for (const words of some) if (this.#unsaved.get(words.id) === words) this.#unsaved.delete(words.id);
    }
  }
}
