import { type Script, startScriptedModel } from "@docket-agent/core/testing";
import { median } from "../figures.js";
import { type Home, type HomeOptions, whileServing, withHome } from "../home.js";

/** A tool call to time, and what its result must hold. One that is listed more than once gives its median. */
export interface Call {
  readonly what: string;
  readonly name: string;
  readonly input: object;
  readonly gives: RegExp;
}

export interface TimedTask {
  /** The figure for the time from the submit to the worker's first request. */
  readonly start?: string;
  /** Fields of the task, such as its workspace. */
  readonly fields?: object;
  /** Makes it the one step of a parallel plan, which declares these paths. */
  readonly writes?: readonly string[];
  readonly calls: readonly Call[];
}

export interface Bench {
  readonly home: Home;
  readonly figures: Record<string, number>;
  /** Runs a task on a served host, and gives its id. A call lasts from the model's reply to the next request. */
  run(task: TimedTask): Promise<string>;
}

export const thrice = (call: (round: number) => Call): Call[] => [1, 2, 3].map(call);

export const shell = (what: string, command: string, gives = /^\[no output\]\n\[exit code 0\]$/): Call => ({
  what,
  name: "shell",
  input: { command },
  gives,
});

export async function timeToolCalls(config: HomeOptions["config"], use: (bench: Bench) => Promise<void>) {
  const figures: Record<string, number> = {};
  let script: Script = () => "";
  const model = await startScriptedModel((request) => script(request));
  await withHome({ url: model.url, config }, (home) =>
    whileServing(home, async (host) => {
      async function run({ start, fields, writes, calls }: TimedTask): Promise<string> {
        const arrivals: { at: number; text: string }[] = [];
        const step = { task: "Work.", tier: "simple", reason: "Routine.", evidence: "It ran.", after: [], writes };
        script = ({ model: role, messages }) => {
          if (role === "planner") return JSON.stringify({ steps: [step] });
          if (role === "reviewer") return '{"verdict":"completed","reason":"It ran."}';
          const call = calls[arrivals.push({ at: performance.now(), text: messages.at(-1)?.content ?? "" }) - 1];
          return call ? { calls: [call] } : "Done.\nSTEP-STATUS: complete";
        };
        const submitted = performance.now();
        const [task] = await host.submit(1, { ...fields, ...(writes && { strategy: "parallel" }) });
        await home.command("wait", `${task?.id}`);

        if (start) figures[start] = Number(arrivals[0]?.at) - submitted;
        const times = new Map<string, number[]>();
        for (const [index, { what, gives }] of calls.entries()) {
          const [sent, returned] = [arrivals[index], arrivals[index + 1]];
          if (!sent || !returned || !gives.test(returned.text)) throw new Error(`${what} gave: ${returned?.text}`);
          times.set(what, [...(times.get(what) ?? []), returned.at - sent.at]);
        }
        for (const [what, all] of times) figures[what] = median(all);
        return `${task?.id}`;
      }
      await use({ home, figures, run });
    }),
  ).finally(model.close);
  return figures;
}
