import { dirname } from "node:path";
import type { PlannedStep, TaskInput } from "@docket-agent/core";
import { codedError, failureOf } from "@docket-agent/core/errors";
import { limits, plannedStep } from "@docket-agent/core/host";
import { pathFrom } from "@docket-agent/kit/paths";
import * as z from "zod";
import { checkTask } from "./check-task.js";
import { parseYaml, pastedFault, readText, type Source } from "./source.js";
import { validate } from "./validate.js";

const maxBytes = { one: 4 * 1024 * 1024, many: 128 * 1024 * 1024 };

/** No single YAML or JSON document has a whole object on each of its first two lines. */
const isJsonLines = (file: string, text: string) =>
  /\.(jsonl|ndjson)$/i.test(file) || /^\s*\{.*\}[ \t]*[\r\n]\s*\{/.test(text);

/** One line at a time, so that a fault or a limit ends the reading. */
function* jsonLines(text: string, file: string): Generator<Source> {
  let [number, count, counted] = [1, 0, 0];
  for (const { 0: line, index } of text.matchAll(/[^ \t\r\n][^\r\n]*/g)) {
    for (; counted < index; counted++) {
      if (text[counted] === "\n" || (text[counted] === "\r" && text[counted + 1] !== "\n")) number++;
    }
    counted += line.length;
    if (line.trim() === "") continue;
    const place = `${file}:${number}`;
    const refusal = (why: string) => codedError("input_invalid", `${place}: ${why}.`);
    if (++count > limits.tasksPerSubmit) throw refusal(`The file is past the limit of ${limits.tasksPerSubmit} lines`);
    if (line.length > maxBytes.one) throw refusal(`This line is past the limit of ${maxBytes.one} bytes`);
    let value: unknown;
    try {
      value = JSON.parse(line);
    } catch (thrown) {
      const why = pastedFault(line) ?? `This line is not JSON: ${failureOf(thrown).message}`;
      throw refusal(`${why}. Each line holds one whole object, and nothing else`);
    }
    yield { code: "input_invalid", value, locate: () => place };
  }
}

/**
 * One task in YAML or JSON, or many in JSON Lines. A relative path is taken from the file's own folder, so
 * the file means the same wherever it is submitted from.
 */
export function readTaskFile(file: string): { tasks: TaskInput[]; many: boolean } {
  const text = readText(file, maxBytes.many, "input_invalid");
  const many = isJsonLines(file, text);
  if (!many && text.length > maxBytes.one) {
    throw codedError("input_invalid", `${file} is past the limit of ${maxBytes.one} bytes for one task.`);
  }
  const sources = many ? jsonLines(text, file) : [parseYaml(text, file, "input_invalid")];
  const placed = (path: string) => pathFrom(dirname(file), path);
  const tasks = Array.from(sources, ({ value, locate }) => checkTask(value, locate)).map((task) => ({
    ...task,
    ...(task.workspace !== undefined && { workspace: placed(task.workspace) }),
    ...(task.read && { read: task.read.map(placed) }),
  }));
  if (tasks.length === 0) {
    throw codedError("input_invalid", `${file} has 0 tasks. A file holds from 1 to ${limits.tasksPerSubmit}.`);
  }
  return { tasks, many };
}

/** A list in YAML or JSON, or one item a line in JSON Lines. A lone item is a list of one. */
export function readList<Item>(file: string, item: z.ZodType<Item>): Item[] {
  const text = readText(file, maxBytes.one, "input_invalid");
  const sources = isJsonLines(file, text) ? [...jsonLines(text, file)] : [parseYaml(text, file, "input_invalid")];
  return sources.flatMap((source) => {
    const value = source.value ?? [];
    return Array.isArray(value) ? validate(z.array(item), value, source) : [validate(item, value, source)];
  });
}

/** A plan as `docket plan --json` prints it. A step's `status` is not the operator's to set, and is passed over. */
export function readPlanFile(file: string): PlannedStep[] {
  const source = parseYaml(readText(file, maxBytes.one, "input_invalid"), file, "input_invalid");
  const schema = z.strictObject({ steps: z.array(plannedStep.extend({ status: z.string().optional() })) });
  return validate(schema, source.value, source).steps.map(({ status: _, ...step }) => step);
}
