import { useEffect, useState } from "preact/hooks";
import { get, quickMs, Refused } from "./api.js";
import { isHidden } from "./browser.js";
import { ordersGiven } from "./order.js";

export const pollMs = 1500;

export const sleep = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms));

/** Runs until the signal fires, which it does whenever a dependency changes. */
export function useLoop(turn: (signal: AbortSignal) => Promise<unknown>, dependencies: readonly unknown[]): void {
  useEffect(() => {
    const stop = new AbortController();
    void (async () => {
      while (!stop.signal.aborted && (await turn(stop.signal)) !== "done");
    })();
    return () => stop.abort();
  }, dependencies);
}

export interface Answer<Value> {
  readonly value?: Value | undefined;
  readonly error?: Error | undefined;
  /** The value is for an earlier path or version, and is kept so that the page does not jump while the next is fetched. */
  readonly isStale?: boolean;
}

export const isFinal = (error: unknown): boolean => error instanceof Refused && !error.isPassing;

function useAnswer<Value>(path: string, timeoutMs?: number, version?: unknown) {
  const [state, setState] = useState<Answer<Value> & { path?: string; version?: unknown }>({});
  const ask = (signal: AbortSignal): Promise<Error | undefined> =>
    get<Value>(path, signal, timeoutMs).then(
      (value) => void (signal.aborted || setState({ path, version, value })),
      (error) => {
        if (!signal.aborted) setState((before) => ({ ...(before.path === path && before), path, error }));
        return error;
      },
    );
  const answer: Answer<Value> =
    state.path === path ? { ...state, isStale: state.version !== version } : { value: state.value, isStale: true };
  return [answer, ask] as const;
}

/** The answer to a GET, asked for again when `version` changes, and until the host answers. */
export function useFetched<Value>(path: string, version?: unknown): Answer<Value> {
  const [answer, ask] = useAnswer<Value>(path, undefined, version);
  useLoop(
    async (signal) => {
      const error = await ask(signal);
      return !error || isFinal(error) ? "done" : sleep(error instanceof Refused ? 4 * pollMs : pollMs);
    },
    [path, version],
  );
  return answer;
}

/** The latest answer to a GET. A hidden tab asks ten times less often. */
export function usePolled<Value>(path: string, everyMs = pollMs): Answer<Value> {
  const [answer, ask] = useAnswer<Value>(path, quickMs);
  const hidden = isHidden.use();
  useLoop(
    async (signal) => {
      const error = await ask(signal);
      await sleep((hidden ? 10 : 1) * (error ? pollMs : everyMs));
    },
    [path, hidden, ordersGiven.use()],
  );
  return answer;
}
