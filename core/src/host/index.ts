export { duration } from "../contract/fields.js";
export type { Stop } from "../dispatcher/run.js";
export { type Base, type ConfiguredLedger, type HomeOptions, ledgerOf, loadBase } from "./base.js";
export { configFile } from "./config.js";
export { corePackage, incompatibility, type Manifest, readManifest } from "./manifest.js";
export { type HostOptions, type OpenHost, openHost } from "./open-host.js";
export { checkTask, readTaskFile } from "./task-file.js";
export { suggest } from "./validate.js";
export { coreVersion } from "./version.js";
