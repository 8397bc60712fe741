import { createRequire } from "node:module";
import type { Logger } from "pino";
import type { Secrets } from "../worker/secrets.js";

const levels = ["trace", "debug", "info", "warn", "error", "fatal", "silent"];
const sayNothing = () => {};

/** A logger that is made when it first has something to say. A child of it waits too. */
function lazily(make: () => Logger, unheard: readonly PropertyKey[]): Logger {
  let made: Logger | undefined;
  const real = () => {
    made ??= make();
    return made;
  };
  const child = (...args: Parameters<Logger["child"]>) =>
    lazily(() => real().child(...args) as unknown as Logger, args[1] ? [] : unheard);
  return new Proxy({} as Logger, {
    get: (_, key) => (key === "child" ? child : unheard.includes(key) ? sayNothing : Reflect.get(real(), key)),
  });
}

/** pino is slow to load, and most commands log nothing. */
export function createLog(level: string, secrets: Secrets): Logger {
  const make = () => {
    const { pino }: typeof import("pino") = createRequire(import.meta.url)("pino");
    return pino({ level, base: null }, { write: (line) => process.stderr.write(secrets.mask(line)) });
  };
  return lazily(make, levels.slice(0, levels.indexOf(level)));
}
