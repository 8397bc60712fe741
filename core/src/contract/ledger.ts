import type { ZodType } from "zod";
import type { Sharing } from "./sharing.js";

export interface StoredEvent {
  /** `book` events are the operator's and carry authority. A store may keep them apart, but keeps one order. */
  readonly half: "book" | "execution";
  /** One line of well-formed JSON, opaque to the store. */
  readonly json: string;
}

export interface LargeValue {
  /** The SHA-256 of `json` as UTF-8, in lower-case hex. */
  readonly hash: string;
  /** One line of well-formed JSON, opaque to the store. */
  readonly json: string;
}

/** What a store can say of a stream without reading its events. */
export interface StreamState {
  /** One line of well-formed JSON, opaque to the store. */
  readonly summary: string;
  /** When the stream next needs a worker, in epoch milliseconds; null for not until someone appends. */
  readonly wakeAt: number | null;
  /** A finished stream may be archived. It can still be read, and appended to. */
  readonly finished: boolean;
}

export interface StreamHead extends StreamState {
  /** `<kind>/<id>`, such as `task/7k2m…`: up to 200 characters of `a-z`, `0-9`, `_`, `.` and `-` around one slash. */
  readonly stream: string;
  /** How many events the stream has. */
  readonly revision: number;
  /**
   * Set for good by a repair: what was lost. The stream then holds only its events from before the first loss,
   * perhaps none. The repair sets `wakeAt` to null and `finished` to false, and a lost summary reads as "null".
   */
  readonly damage?: string | undefined;
}

/** The right to work on one stream. */
export interface Claim {
  readonly stream: string;
  /** Differs from that of every earlier claim on the stream that could still be presented. */
  readonly epoch: number;
  /** Present where a claim can run out while its holder lives. */
  readonly lease?: Lease | undefined;
}

/** The store renews it. Once that fails, the holder must stop acting before another can be given the stream. */
export interface Lease {
  readonly lost: AbortSignal;
  /** Fires `lost` now if it is overdue, as it is in a process that was paused and whose timers have not yet run. */
  check(): void;
}

export interface Append {
  readonly stream: string;
  /** The revision that the caller has seen; 0 creates the stream. */
  readonly expected: number;
  /**
   * The summary that the caller has seen, since a rewrite can bring a revision back. Any other is a `conflict`. A store
   * without `rewrite` may ignore it.
   */
  readonly seen?: string | undefined;
  /** A worker names its claim. An operator names none and is never fenced. */
  readonly claim?: Claim | undefined;
  /** At least one. */
  readonly events: readonly StoredEvent[];
  /** Every large value that these events refer to. The store keeps each hash once. */
  readonly values?: readonly LargeValue[] | undefined;
  /** Required when the stream is created; left out afterwards when unchanged. */
  readonly state?: StreamState | undefined;
}

/** `fenced` wins when the claim is stale and the revision is wrong too. Only `committed` changes anything. */
export type AppendResult = "committed" | "conflict" | "fenced";

/** Removes a stream, or gives it other content in its place in the order of creation. */
export interface Rewrite {
  /** The stream as the caller has seen it. Its summary counts too, since a rewrite can bring a revision back. */
  readonly head: Pick<StreamHead, "stream" | "revision" | "summary">;
  /** At least one event, and no large value. Without it the stream reads as never created, and can be created again. */
  readonly content?: { readonly events: readonly StoredEvent[]; readonly state: StreamState } | undefined;
}

export interface StreamQuery {
  readonly kind: string;
  /** Only streams that are not finished. Its cost follows their number, not history. */
  readonly unfinished?: boolean | undefined;
  readonly limit: number;
  /** The `next` of the page before. It stays valid across appends and restarts. */
  readonly cursor?: string | undefined;
}

export interface StreamPage {
  /** The most recently created first. */
  readonly heads: readonly StreamHead[];
  /** Absent on the last page. */
  readonly next?: string | undefined;
}

/**
 * Reads show only what is durable. Damage throws a `ledger_*` error and never reads as absent;
 * after such an error the store writes nothing more.
 */
export interface LedgerStore {
  /**
   * All or nothing. It resolves `committed` only once the events would survive a power cut. An append that breaks
   * the rules of its fields is refused with `input_invalid`, and the store goes on.
   */
  append(append: Append): Promise<AppendResult>;
  /** The head, and up to `limit` events after the first `from`. Undefined only for a stream that was never created. */
  read(
    stream: string,
    from?: number,
    limit?: number,
  ): Promise<{ head: StreamHead; events: readonly StoredEvent[] } | undefined>;
  /** The `json` of a value. A hash that the store never had is `ledger_missing`, and the store goes on. */
  readValue(hash: string): Promise<string>;
  list(query: StreamQuery): Promise<StreamPage>;
  /** Undefined while another claim on the stream is live. A claim ends with `release`, or with its holder. */
  claim(stream: string): Promise<Claim | undefined>;
  /** Appends that name the claim are fenced from now on. */
  release(claim: Claim): Promise<void>;
  /** Without it, the host takes itself to be the only writer. */
  readonly sharing?: Sharing | undefined;
  /**
   * All or nothing, and durable: `conflict` unless every stream is as it was seen. Afterwards no file or row has their
   * old content, or a value that only they referred to, and a call with no rewrites ensures that after a crash. With
   * `scrub`, what the store has set aside goes too. Without this method, nothing can be pruned or erased.
   */
  rewrite?(rewrites: readonly Rewrite[], options?: { readonly scrub?: boolean }): Promise<"committed" | "conflict">;
  /** Checkpoints and collects now, where the store has such work. */
  compact?(): Promise<void>;
  /** Waits for appends under way, then gives up the ledger. */
  close(): Promise<void>;
}

export interface LedgerFault {
  readonly code: "ledger_missing" | "ledger_damaged" | "ledger_unsafe" | "ledger_too_new";
  readonly file: string;
  /** The property that failed, what was found, and the way out. */
  readonly message: string;
}

export interface LedgerAudit {
  readonly files: number;
  readonly bytes: number;
  readonly streams: number;
  /** All of them, not just the first. */
  readonly faults: readonly LedgerFault[];
  /** Worth knowing and no fault, such as a torn write that was never acknowledged. */
  readonly notes: readonly string[];
}

export interface LedgerRepair {
  /** Where the damaged bytes now are. */
  readonly setAside: readonly string[];
  readonly affected: readonly { readonly stream: string; readonly damage: string }[];
  /** Anything else that the operator must know, such as a loss that cannot be tied to a stream. */
  readonly notes: readonly string[];
}

/** What `ledger.store` selects. Only `create` and `restore` ever make a ledger. */
export interface LedgerDriver<Options = unknown> {
  readonly id: string;
  /** Validates the config's `ledger` section, less `store`. */
  readonly options: ZodType<Options>;
  /** Refuses with `ledger_exists` rather than overwrite anything. */
  create(options: Options): Promise<void>;
  /**
   * An absent or empty ledger is `ledger_missing`. `read` changes nothing, works beside a writer, and shows at
   * least what was committed before it opened. `write` fails at once with `ledger_locked` where the store
   * allows one writer and another holds it.
   */
  open(options: Options, mode: "read" | "write"): Promise<LedgerStore>;
  /** Audits everything and changes nothing. Works beside a writer, and on a ledger that `open` refuses. */
  verify?(options: Options): Promise<LedgerAudit>;
  /** Writes a consistent, verified copy into an empty or absent folder, and returns its audit. Works beside a writer. */
  backup?(options: Options, folder: string): Promise<LedgerAudit>;
  /** Verifies the backup first, and never discards a commit that is newer than it. Returns the files it wrote. */
  restore?(options: Options, folder: string): Promise<{ restored: readonly string[]; notes: readonly string[] }>;
  /** Sets damaged bytes aside, keeps everything else, and marks the streams that lost something. */
  repair?(options: Options): Promise<LedgerRepair>;
}
