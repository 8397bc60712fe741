import * as z from "zod";
import { duration, hostName, id, word } from "../contract/fields.js";
import { type Role, thinkingLevels } from "../contract/model.js";
import { budget, caps } from "../contract/submission.js";

const positive = z.coerce.number("must be a number").int().positive();
const dollars = z.number().nonnegative();
/** As text too, since a `${NAME}` reference gives text. */
const flag = z.union([z.boolean(), z.stringbool()], "must be true or false");
const level = z.union([z.number(), z.string()]);

const priority = z
  .strictObject({
    header: z.string().min(1).optional(),
    field: z.string().min(1).optional(),
    interactive: level.default(0),
    background: level.default(10),
  })
  .refine(({ header, field }) => header !== undefined || field !== undefined, "needs a header or a field");

/** The keys of a provider that are the host's. Its type validates the rest. */
export const providerKeys = {
  type: id,
  timeout: duration.prefault("10m"),
  stallTimeout: duration.prefault("90s"),
  detectDrops: flag.default(true),
  maxConcurrent: positive.optional(),
  priority: priority.optional(),
};

export const defaultMaxInputBytes = 400_000;

const modelHint = "write provider/model, such as local/qwen3:8b";

const modelName = z
  .string(modelHint)
  .trim()
  .regex(/^[^/]+\/.+$/, modelHint);

const role = z.strictObject({
  model: modelName,
  thinking: z.preprocess((value) => (value === false ? "off" : value), word(thinkingLevels)).optional(),
  maxInputBytes: positive.default(defaultMaxInputBytes),
  maxOutputTokens: positive.optional(),
  guided: flag.default(false),
  images: flag.optional(),
  /** US dollars per million tokens. */
  prices: z
    .strictObject({ input: dollars, output: dollars, cachedInput: dollars.optional(), cacheWrite: dollars.optional() })
    .optional(),
});

const roleOrAgent = role.extend({ model: modelName.optional(), agent: id.optional() });
const needsModel = { path: ["model"], error: modelHint };
const notBoth = { path: ["agent"], error: "an agent has its own model and worker, so name neither beside it" };

const askedRole = roleOrAgent
  .refine(({ model, agent }) => (model ?? agent) !== undefined, needsModel)
  .refine(({ model, agent }) => !(agent && model), notBoth);

/** A tier's role may name a worker of its own, which may need no model. */
const tierRole = roleOrAgent
  .extend({ worker: id.optional() })
  .refine(({ model, worker, agent }) => (model ?? worker ?? agent) !== undefined, needsModel)
  .refine(({ model, worker, agent }) => !(agent && (model ?? worker)), notBoth);

const orModelName = <Schema extends z.ZodType>(schema: Schema) =>
  z.preprocess((value) => (typeof value === "string" ? { model: value } : value), schema).optional();

const toolName = z.string().trim().toLowerCase().min(1);
const denyRule = z
  .strictObject({ tool: toolName.optional(), command: z.string().trim().min(1).optional() })
  .refine(({ tool, command }) => (tool ?? command) !== undefined, "needs a tool or a command");

/** The ids of the plugins that do a job unless the config names another. Core knows none of its own. */
export interface DefaultPlugins {
  readonly strategy: string;
  /** The strategy for a task that comes with its steps. */
  readonly writtenSteps: string;
  readonly worker: string;
  readonly judges: readonly string[];
  /** The judge that runs check commands. It is asked first, whatever the configured list. */
  readonly checksJudge: string;
  /** The judge that takes over where a diff is too large for one request. */
  readonly largeChangeJudge: string;
  /** Not a plugin: the default of `gates.downloadHosts`. */
  readonly downloadHosts?: readonly string[];
  readonly sandbox: string;
  readonly workspaces: string;
  readonly worktrees: string;
  readonly store: string;
  readonly meter: string;
  readonly index: string;
}

export const settingsSchema = (defaults: DefaultPlugins) =>
  z.strictObject({
    providers: z.record(z.string(), z.looseObject(providerKeys)).default({}),
    roles: z
      .strictObject({
        dispatcher: orModelName(askedRole),
        simple: orModelName(tierRole),
        medium: orModelName(tierRole),
        high: orModelName(tierRole),
        reviewer: orModelName(askedRole),
      })
      .default({}),
    dispatcher: z
      .strictObject({
        strategy: id.default(defaults.strategy),
        capacity: positive.max(10_000).default(4),
        retryDelay: duration.prefault("1s"),
        maintainAt: z.number().min(0.6).max(1).default(0.75),
        drainTimeout: duration.prefault("20s"),
      })
      .prefault({}),
    judges: z
      .array(id)
      .min(1, "needs at least one judge")
      .default([...defaults.judges]),
    judging: z
      .strictObject({
        secondOpinion: id.optional(),
        evidenceBytes: positive.min(4000).default(24_000),
        recheckDelay: duration.prefault("30s"),
      })
      .prefault({}),
    gates: z
      .strictObject({
        sandbox: id.default(defaults.sandbox),
        deny: z.array(denyRule).default([]),
        grant: z.array(toolName).default([]),
        downloadHosts: z.array(hostName).default([...(defaults.downloadHosts ?? [])]),
        snapshots: z
          .preprocess((value) => (value === false ? "off" : value), word(["required", "optional", "off"]))
          .default("required"),
        takeTurns: flag.default(true),
        approvalTimeout: duration.prefault("24h"),
      })
      .prefault({}),
    budgets: z.strictObject({ task: budget.prefault({}), day: z.strictObject(caps).prefault({}) }).prefault({}),
    ledger: z.looseObject({ store: id.default(defaults.store) }).prefault({}),
    log: z.strictObject({ level: word(["debug", "info", "warn", "error", "silent"]).optional() }).prefault({}),
    plugins: z.record(z.string(), z.unknown()).default({}),
  });

export type Settings = z.output<ReturnType<typeof settingsSchema>>;
export type ProviderSettings = Settings["providers"][string];
export type RoleSettings = z.output<typeof role>;

/** The roles that name a model. */
export const rolesWithModels = ({ roles }: Settings): [Role, RoleSettings][] =>
  Object.entries(roles).filter(([, each]) => each?.model !== undefined) as [Role, RoleSettings][];

/** The roles that name an outside agent. Each counts as a model called `agent/NAME`. */
export const rolesWithAgents = ({ roles }: Settings): [Role, RoleSettings & { agent: string }][] =>
  Object.entries(roles).flatMap(([name, each]) =>
    each?.agent ? [[name as Role, { ...each, agent: each.agent, model: `agent/${each.agent}` }]] : [],
  );
