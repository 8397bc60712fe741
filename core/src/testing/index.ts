export type { Case } from "./case.js";
export { type LoadOptions, loadPlugin } from "./load-plugin.js";
export { type MemoryDriver, memoryDriver } from "./memory-store.js";
export { type StoreSubject, storeKit } from "./store-kit/index.js";
