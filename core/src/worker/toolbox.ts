import { resolve } from "node:path";
import * as z from "zod";
import { failureOf } from "../contract/errors.js";
import type { Result } from "../contract/events.js";
import type { ToolCall, ToolSpec } from "../contract/model.js";
import type { CallView } from "../contract/plugin.js";
import type { Authority } from "../contract/task.js";
import type { Access, Tool } from "../contract/tool.js";
import { clip } from "../task/clip.js";
import { gateCommand, gatePath } from "../task/gates.js";
import { commandRunner } from "./command.js";
import { withDeadline } from "./deadline.js";
import { realPath } from "./real-path.js";
import type { Secrets } from "./secrets.js";

const maxResultLength = 64_000;
const toolTimeoutMs = 600_000;
const vetoTimeoutMs = 30_000;

export type ToolOutcome = Pick<Extract<Result, { type: "tool_returned" }>, "outcome" | "output" | "changed">;

/** A call that names a real tool, has valid arguments and, if it is a command, is granted. */
export interface AdmittedCall {
  readonly tool: Tool;
  readonly input: unknown;
  readonly access: Access;
}

export type Veto = (call: CallView) => Promise<string | undefined>;

const refused = (why: string): ToolOutcome => ({ outcome: "refused", output: `Refused: ${why}` });

/** The one path from a model's call to a tool. It is given a task's authority, and never its tier. */
export class Toolbox {
  readonly specs: readonly ToolSpec[];
  readonly #tools: ReadonlyMap<string, Tool>;
  readonly #secrets: Secrets;
  readonly #veto: Veto | undefined;

  constructor(tools: readonly Tool[], secrets: Secrets, veto?: Veto) {
    this.#tools = new Map(tools.map((tool) => [tool.name, tool]));
    this.#secrets = secrets;
    this.#veto = veto;
    this.specs = tools.map(({ name, description, input }) => {
      const { $schema: _, ...parameters } = z.toJSONSchema(input, { io: "input" });
      return { name, description, parameters };
    });
  }

  /** Touches nothing, so a call that is turned away here needs no saved intent. */
  admit(call: ToolCall, authority: Authority): AdmittedCall | ToolOutcome {
    const tool = this.#tools.get(call.name);
    if (!tool) return refused(`There is no such tool. The tools are: ${[...this.#tools.keys()].join(", ")}.`);
    try {
      const parsed = tool.input.safeParse(JSON.parse(call.arguments));
      if (!parsed.success) throw new Error(z.prettifyError(parsed.error));
      const access = tool.access(parsed.data);
      const refusal = access.type === "command" ? gateCommand(access.command, authority.allow) : undefined;
      if (refusal) return refused(refusal);
      if (access.type === "write" && this.#secrets.holdsMask(call.arguments)) {
        return refused("This would write a mask in place of a secret. Edit only the lines around it.");
      }
      return { tool, input: parsed.data, access };
    } catch (thrown) {
      return { outcome: "failed", output: `Bad arguments for ${call.name}: ${clip(failureOf(thrown).message, 2000)}` };
    }
  }

  /** Throws only once the signal has fired. */
  async run(call: AdmittedCall, taskId: string, authority: Authority, signal: AbortSignal): Promise<ToolOutcome> {
    const { tool, input, access } = call;
    const { workspace } = authority;
    const locate = () => {
      if (access.type === "command") return { target: workspace, refusal: undefined };
      const target = realPath(resolve(workspace, access.path));
      return { target, refusal: gatePath(access.type, target, authority) };
    };
    this.#secrets.addGranted(authority.secrets);
    try {
      const veto = this.#veto;
      if (veto && !locate().refusal) {
        const view = { taskId, workspace, tool: tool.name, input: structuredClone(input), access: { ...access } };
        const why = await withDeadline(vetoTimeoutMs, signal, () => veto(view)).catch((e) => failureOf(e).message);
        signal.throwIfAborted();
        if (why !== undefined) return refused(why);
      }
      // Nothing is awaited between this gate and the tool, so the path has no time to change.
      const { target, refusal } = locate();
      if (refusal) return refused(refusal);
      const run = commandRunner(access.type === "command" ? authority.allow : [], authority, this.#secrets, signal);
      const result = await withDeadline(toolTimeoutMs, signal, (excused) =>
        tool.run(input, { workspace, target, signal, run: (command, ms) => excused(run(command, ms)) }),
      );
      const output = clip(this.#secrets.mask(result.text), maxResultLength);
      const changed = result.changed?.length ? result.changed : undefined;
      return { outcome: result.failed ? "failed" : "succeeded", output, changed };
    } catch (thrown) {
      signal.throwIfAborted();
      const { code, message } = failureOf(thrown);
      const stillRunning = code === "call_timeout" && access.type !== "read";
      return { outcome: stillRunning ? "unknown" : "failed", output: clip(message, maxResultLength) };
    }
  }
}
