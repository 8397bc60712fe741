import { createRequire } from "node:module";

export const coreVersion: string = createRequire(import.meta.url)("../../package.json").version;
