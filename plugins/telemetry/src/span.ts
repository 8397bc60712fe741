import type { Attributes } from "@opentelemetry/api";

/** What is known of a span at its start. Times are in epoch milliseconds. */
export interface OpenSpan {
  readonly id: string;
  readonly parentId: string | undefined;
  readonly name: string;
  /** It is a request to another program. */
  readonly isClient?: boolean;
  readonly start: number;
  readonly attributes: Attributes;
}

/** What its end adds. */
export interface Ending {
  readonly attributes?: Attributes;
  readonly error?: { readonly type: string; readonly message?: string | undefined } | undefined;
}

export interface Span extends OpenSpan, Pick<Ending, "error"> {
  readonly traceId: string;
  readonly end: number;
}
