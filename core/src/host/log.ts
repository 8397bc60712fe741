import { type Logger, pino } from "pino";
import type { Secrets } from "../gates/secrets/secrets.js";

export const createLog = (level: string, secrets: Secrets): Logger =>
  pino({ level, base: null }, { write: (line) => process.stderr.write(secrets.maskFound(line)) });
