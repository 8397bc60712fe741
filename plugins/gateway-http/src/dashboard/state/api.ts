import { createParser } from "eventsource-parser";
import { dropDrafts } from "./drafts.js";

const sessionKey = "docket-session";
/** For an answer that takes the host no work. */
export const quickMs = 10_000;
const slowMs = 60_000;
/** The host writes to an idle stream every 15 s. */
const silenceMs = 40_000;

export const hasSession = (): boolean => localStorage.getItem(sessionKey) !== null;

/** The fragment stays, so signing in leads back to this page. */
export const toSignIn = (): void => location.replace(`?sign-in${location.hash}`);

function forgetSession(): void {
  localStorage.removeItem(sessionKey);
  // biome-ignore lint/suspicious/noDocumentCookie: cookieStore needs https
  for (const [name] of document.cookie.matchAll(/\bdocket-\w+=/g)) document.cookie = `${name}; max-age=0`;
  toSignIn();
}

/** The host answered, and said no. */
export class Refused extends Error {
  readonly code: string;
  /** The same request may succeed later. */
  readonly isPassing: boolean;

  constructor(status: number, { code, message }: { code: string; message: string }) {
    super(message);
    this.code = code;
    this.isPassing = status === 429 || status >= 500;
  }
}

function noAnswer(): never {
  throw new Error("Docket does not answer.");
}

async function request(path: string, init: RequestInit): Promise<Response> {
  const headers = { authorization: `Bearer ${localStorage.getItem(sessionKey)}`, "content-type": "application/json" };
  const response = await fetch(`v1/${path}`, { ...init, headers }).catch(noAnswer);
  if (response.ok) return response;
  if (response.status === 401) forgetSession();
  // A proxy's error page is not the host's answer.
  const error = (await response.json().catch(noAnswer))?.error;
  if (!error?.message) noAnswer();
  throw new Refused(response.status, error);
}

export async function get<Value>(path: string, stop: AbortSignal, timeoutMs = slowMs): Promise<Value> {
  const signal = AbortSignal.any([stop, AbortSignal.timeout(timeoutMs)]);
  return (await request(path, { signal })).json().catch(noAnswer);
}

export async function post<Value>(path: string, body: object = {}): Promise<Value> {
  const init = { method: "POST", body: JSON.stringify(body), signal: AbortSignal.timeout(slowMs) };
  return (await request(path, init)).json().catch(noAnswer);
}

/** The browser keeps the session until the host has ended it, so that a failure can be tried again. */
export async function signOut(): Promise<void> {
  await post("sign-out");
  dropDrafts("");
  forgetSession();
}

/** Reads an event stream until it ends or falls silent. `EventSource` cannot send a token. */
export async function follow<Data>(path: string, stop: AbortSignal, take: (data: Data) => void): Promise<void> {
  const silent = new AbortController();
  const watch = () => setTimeout(() => silent.abort(), silenceMs);
  let timer = watch();
  const parser = createParser({ onEvent: ({ data }) => take(JSON.parse(data)) });
  const write = (text: string) => {
    clearTimeout(timer);
    timer = watch();
    parser.feed(text);
  };
  try {
    const { body } = await request(path, { signal: AbortSignal.any([stop, silent.signal]) });
    await body?.pipeThrough(new TextDecoderStream()).pipeTo(new WritableStream({ write }));
  } finally {
    clearTimeout(timer);
  }
}
