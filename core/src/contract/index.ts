export type * from "./agent.js";
export type { CallCode, CodedError, CommandCode, ErrorCode, ErrorDetails, ReasonCode } from "./errors.js";
export type { BookEntry, BookEvent, Cost, Decision, Intent, InternalEvent, Result, TaskEvent } from "./events.js";
export type * from "./http.js";
export type {
  Brief,
  ChangeEvidence,
  CheckResult,
  Evidence,
  ForkOptions,
  Judge,
  JudgeContext,
  JudgeFork,
  Judgment,
  RecordedCall,
  Verdict,
  When,
} from "./judge.js";
export type * from "./ledger.js";
export type * from "./meter.js";
export type {
  Image,
  Json,
  JsonSchema,
  ListedModel,
  Message,
  ModelLimits,
  ModelReply,
  ModelRequest,
  Provider,
  ProviderType,
  Question,
  Role,
  Thinking,
  Tier,
  ToolCall,
  ToolSpec,
  Transport,
  Usage,
} from "./model.js";
export type * from "./operator.js";
export type * from "./outage.js";
export type * from "./plugin.js";
export type * from "./sandbox.js";
export type * from "./service.js";
export type * from "./sharing.js";
export type * from "./strategy.js";
export type { Amendment, TaskInput } from "./submission.js";
export type {
  Answer,
  Approval,
  AttemptStatus,
  AttemptView,
  Authority,
  Caps,
  EarlierWork,
  PlannedStep,
  ProjectService,
  Reason,
  Request,
  StepStatus,
  StepView,
  TaskStatus,
  TaskView,
  Wait,
  WrittenStep,
} from "./task.js";
export type * from "./task-index.js";
export type * from "./task-views.js";
export type {
  Access,
  CommandResult,
  Outcome,
  Reach,
  RunCommand,
  Tool,
  ToolContext,
  ToolResult,
  ToolSource,
} from "./tool.js";
export type * from "./worker.js";
export type * from "./workspace.js";
export type { Occasion, Worktree, WorktreeChanges, Worktrees } from "./worktree.js";
