import type { HttpHead, ModelReply } from "@docket-agent/core";
import { jsonIn } from "@docket-agent/kit/json";
import { createParser, type EventSourceParser } from "eventsource-parser";
import type { Failures } from "../failures.js";
import { carriesError } from "../server-error.js";
import { chunk } from "./chunk.js";
import { Reply } from "./reply.js";

const eventStream = /^(:|(data|event|id|retry|error):)/;
const longestField = "retry:".length;

/**
 * Reads one response. The first bytes say whether it is a stream, since servers ignore `stream` and mislabel bodies.
 */
export class BodyReader {
  readonly reply = new Reply();
  #text = "";
  #mayBeStream: boolean;
  #parser: EventSourceParser | undefined;
  #ended = false;

  constructor(
    private readonly head: HttpHead,
    private readonly failures: Failures,
  ) {
    this.#mayBeStream = head.status < 300;
  }

  /** The model has finished, so nothing but usage can be lost from here on. */
  get finished(): boolean {
    return this.reply.finishReason !== undefined;
  }

  feed(piece: string): void {
    if (this.#parser) this.#parser.feed(piece);
    else this.#gather(piece);
  }

  #gather(piece: string): void {
    this.#text += piece;
    if (!this.#mayBeStream) return;
    this.#text = this.#text.trimStart();
    if (!eventStream.test(this.#text)) {
      this.#mayBeStream = this.#text.length < longestField;
      return;
    }
    this.#parser = createParser({
      onEvent: ({ event, data }) => this.#onFrame(data, event),
      // llama.cpp builds of 2025 send a line `error: {…}`, which is no field of the standard.
      onError: ({ field, value }) => field === "error" && this.#onFrame(value ?? "", field),
    });
    this.#parser.feed(this.#text);
  }

  end(source: string): ModelReply {
    this.#ended = true;
    if (this.head.status >= 300) throw this.failures.reported(this.head, this.#text);
    if (this.#parser) {
      // The last frame may lack its blank line.
      this.#parser.feed("\n\n");
      if (!this.finished) throw this.failures.cutShort();
    } else if (!this.#text) {
      throw this.failures.cutShort();
    } else if (!this.#add(this.#text)?.choices?.[0]?.message) {
      throw this.failures.malformed("is not a chat completion; check baseUrl", this.#text);
    }
    return this.reply.finish(source, this.failures);
  }

  #onFrame(data: string, event: string | undefined): void {
    if (event === "error") throw this.failures.reported(this.head, data);
    if (!data || event === "ping" || data.startsWith("[DONE]")) return;
    // A frame that is still open at the end was cut, which is not a breach of the contract.
    if (!this.#add(data) && !this.#ended) throw this.failures.malformed("has a frame that is not JSON", data);
  }

  /** Undefined for text that is not JSON. */
  #add(text: string) {
    const json = jsonIn(text);
    if (json === undefined) return undefined;
    if (carriesError(json)) throw this.failures.reported(this.head, text);
    const { data, error } = chunk.safeParse(json);
    if (!data) throw this.failures.malformed(`has a bad ${error.issues[0]?.path.join(".") || "value"}`, text);
    this.reply.add(data);
    return data;
  }
}
