import { createRequire } from "node:module";
import type { Logger } from "pino";
import type { Secrets } from "../worker/secrets.js";

/** A logger that is made at its first use. A child of it waits too. */
function lazily(make: () => Logger): Logger {
  let made: Logger | undefined;
  const real = () => {
    made ??= make();
    return made;
  };
  const child = (...args: Parameters<Logger["child"]>) => lazily(() => real().child(...args) as unknown as Logger);
  return new Proxy({} as Logger, { get: (_, key) => (key === "child" ? child : Reflect.get(real(), key)) });
}

/** pino is slow to load, and most commands log nothing. */
export const createLog = (level: string, secrets: Secrets): Logger =>
  lazily(() => {
    const { pino }: typeof import("pino") = createRequire(import.meta.url)("pino");
    return pino({ level, base: null }, { write: (line) => process.stderr.write(secrets.mask(line)) });
  });
