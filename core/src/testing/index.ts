export { type ManualClock, manualClock } from "./host/manual-clock.js";
export { type MemoryDriver, memoryDriver } from "./host/memory-store.js";
export type { ModelScript } from "./host/scripted-provider.js";
export { openTestHost, type TestHostOptions } from "./host/test-host.js";
export { type Canned, type Received, type ReplayServer, startReplayServer } from "./http/replay-server.js";
export {
  type Script,
  type ScriptedModel,
  type ScriptedReply,
  type ScriptedRequest,
  startScriptedModel,
} from "./http/scripted-model.js";
export type { Case, Runner } from "./kits/case.js";
export { type Conformance, type ConformanceOptions, conformanceCases, type StoreHooks } from "./kits/conformance.js";
export { type JudgeHooks, type JudgeSample, type JudgeSubject, judgeKit } from "./kits/judge/index.js";
export { type ProviderHooks, type ProviderSubject, providerKit, type SampleReply } from "./kits/provider/index.js";
export { type StoreSubject, storeKit } from "./kits/store/index.js";
export { type Scenario, type StrategyHooks, type StrategySubject, strategyKit } from "./kits/strategy/index.js";
export { type ToolHooks, type ToolSample, type ToolSubject, toolKit } from "./kits/tool/index.js";
export { usualModel } from "./kits/worker/hooks.js";
export { type WorkerHooks, type WorkerSubject, workerKit } from "./kits/worker/index.js";
export { loadPackage } from "./loading/load-package.js";
export { type LoadOptions, loadPlugin } from "./loading/load-plugin.js";
export {
  type Asked,
  asksPlanner,
  type Judged,
  type Rehearsed,
  rehearseCheck,
  rehearsePlan,
  type Work,
} from "./rehearsal.js";
