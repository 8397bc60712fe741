import { deserialize, serialize } from "node:v8";
import { crc32 } from "node:zlib";

/** A task's words, one a line, as they were at that revision. */
export interface Words {
  readonly id: string;
  readonly createdAt: number;
  readonly revision: number;
  readonly text: string;
}

/** An inverted index of some tasks, each known by its place in `ids`. It never changes. */
export interface Segment {
  readonly ids: readonly string[];
  readonly createdAt: Float64Array;
  readonly revisions: Uint32Array;
  /** Every word once, each with a line end after it. A part of a word is found by a scan of this. */
  readonly vocabulary: Buffer;
  /** For each word, where its line ends, and where its tasks end in `postings`. */
  readonly wordEnds: Uint32Array;
  readonly postingEnds: Uint32Array;
  readonly postings: Uint16Array;
}

/** Seeds the checksum, so a file of another layout reads as damaged and is made again. */
const format = 1;

export function pack(tasks: readonly Words[]): Segment {
  const placesOf = new Map<string, number[]>();
  let total = 0;
  for (const [place, { text }] of tasks.entries()) {
    for (const word of text.split("\n")) {
      if (!placesOf.get(word)?.push(place)) placesOf.set(word, [place]);
      total++;
    }
  }
  const [wordEnds, postingEnds] = [new Uint32Array(placesOf.size), new Uint32Array(placesOf.size)];
  const postings = new Uint16Array(total);
  let [number, bytes, filled] = [0, 0, 0];
  for (const [word, places] of placesOf) {
    for (const place of places) postings[filled++] = place;
    bytes += Buffer.byteLength(word) + 1;
    wordEnds[number] = bytes;
    postingEnds[number++] = filled;
  }
  return {
    ids: tasks.map(({ id }) => id),
    createdAt: Float64Array.from(tasks, ({ createdAt }) => createdAt),
    revisions: Uint32Array.from(tasks, ({ revision }) => revision),
    vocabulary: Buffer.from(`${[...placesOf.keys()].join("\n")}\n`),
    wordEnds,
    postingEnds,
    postings,
  };
}

const placesWith = ({ postings, postingEnds }: Segment, word: number) =>
  postings.subarray(postingEnds[word - 1] ?? 0, postingEnds[word]);

export function unpack(segment: Segment): Words[] {
  const { ids, createdAt, revisions, vocabulary } = segment;
  const words = ids.map((): string[] => []);
  for (const [number, word] of vocabulary.toString().split("\n").slice(0, -1).entries()) {
    for (const place of placesWith(segment, number)) words[place]?.push(word);
  }
  return ids.map((id, at) => ({
    id,
    createdAt: createdAt[at] ?? 0,
    revision: revisions[at] ?? 0,
    text: words[at]?.join("\n") ?? "",
  }));
}

/** For each task, how many of the terms are part of one of its words, up to the first that is not. */
export function termsFound(segment: Segment, terms: readonly string[]): Uint16Array {
  const { ids, vocabulary, wordEnds } = segment;
  const found = new Uint16Array(ids.length);
  let left = ids.length;
  for (const [round, term] of terms.entries()) {
    const needle = Buffer.from(term);
    let [kept, word] = [0, 0];
    for (let at = left > 0 ? vocabulary.indexOf(needle) : -1; at >= 0 && kept < left; ) {
      while ((wordEnds[word] as number) <= at) word++;
      for (const place of placesWith(segment, word)) {
        if (found[place] !== round) continue;
        found[place] = round + 1;
        kept++;
      }
      at = vocabulary.indexOf(needle, wordEnds[word]);
    }
    left = kept;
  }
  return found;
}

export function encode({ ids, ...arrays }: Segment): Buffer {
  const body = serialize({ ids: ids.join(), ...arrays });
  const sum = Buffer.alloc(4);
  sum.writeUInt32LE(crc32(body, format));
  return Buffer.concat([body, sum]);
}

/** Throws for bytes that `encode` did not make. */
export function decode(bytes: Buffer): Segment {
  const body = bytes.subarray(0, -4);
  if (crc32(body, format) !== bytes.readUInt32LE(body.length)) throw new Error("Its checksum is wrong.");
  const { ids, ...arrays } = deserialize(body);
  return { ids: ids.split(","), ...arrays };
}
