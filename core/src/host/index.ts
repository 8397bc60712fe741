export { roles, tiers } from "../contract/model.js";
export { limits, type ParsedTask, taskInput } from "../contract/submission.js";
export { plannedStep } from "../contract/task.js";
export { allHeads } from "../dispatcher/ledger/heads.js";
export type { Model } from "../dispatcher/model.js";
export type { Runtime } from "../dispatcher/runtime.js";
export { realPath } from "../gates/real-path.js";
export { Secrets } from "../gates/secrets/secrets.js";
export { isSecretName } from "../gates/secrets/shapes.js";
export { inputs } from "../operator/inputs.js";
export { kindsIn } from "../operator/marks.js";
export { assemble } from "./assemble.js";
export {
  type Base,
  type BaseOptions,
  type Config,
  type ConfigPath,
  type ConfiguredLedger,
  type Connect,
  configuredLedger,
  createBase,
  ledgerFolderOf,
} from "./base.js";
export { createProviders, splitModelName } from "./models/providers.js";
export { bytesForWindow } from "./models/window.js";
export { type OpenHost, type OpenOptions, openHost } from "./open-host.js";
export { clash, corePackage, incompatibility, type Manifest, readManifest } from "./plugins/manifest.js";
export {
  type DefaultPlugins,
  defaultMaxInputBytes,
  rolesWithAgents,
  rolesWithModels,
  type Settings,
  settingsSchema,
} from "./settings.js";
export { suggest } from "./suggest.js";
export { coreVersion } from "./version.js";
