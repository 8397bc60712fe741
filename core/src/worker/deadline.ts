import { codedError } from "../contract/errors.js";

/** Marks a wait that has a bound of its own, which the deadline then leaves out. */
export type Excused = <T>(wait: Promise<T>) => Promise<T>;

/** Bounds plugin code that may never return: it is given up on after `timeoutMs`, or soon after the signal. */
export function withDeadline<T>(
  timeoutMs: number,
  signal: AbortSignal | undefined,
  work: (excused: Excused) => T | Promise<T>,
): Promise<T> {
  return new Promise((resolve, reject) => {
    let waits = 0;
    let timer: NodeJS.Timeout | undefined;
    const excused: Excused = (wait) => {
      waits++;
      return wait.finally(() => {
        waits--;
        timer?.refresh();
      });
    };
    const result = work(excused);
    if (!(result instanceof Promise)) return resolve(result);

    const giveUp = (error: unknown) => {
      end();
      reject(error);
    };
    const onAbort = () => {
      clearTimeout(timer);
      timer = setTimeout(() => giveUp(signal?.reason), 1000);
    };
    const end = () => {
      clearTimeout(timer);
      timer = undefined;
      signal?.removeEventListener("abort", onAbort);
    };
    timer = setTimeout(() => {
      if (waits === 0) giveUp(codedError("call_timeout", `It did not finish in ${timeoutMs / 1000} s.`));
    }, timeoutMs);
    signal?.addEventListener("abort", onAbort);
    result.then((value) => {
      end();
      resolve(value);
    }, giveUp);
  });
}
