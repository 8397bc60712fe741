export type { Case } from "./case.js";
export { type LoadOptions, loadPlugin } from "./load-plugin.js";
export { type MemoryDriver, memoryDriver } from "./memory-store.js";
export { type Canned, type Received, type ReplayServer, startReplayServer } from "./replay-server.js";
export {
  type Script,
  type ScriptedModel,
  type ScriptedReply,
  type ScriptedRequest,
  startScriptedModel,
} from "./scripted-model.js";
export { type StoreSubject, storeKit } from "./store-kit/index.js";
