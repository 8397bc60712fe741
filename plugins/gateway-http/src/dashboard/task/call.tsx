import { jsonIn } from "@docket-agent/kit/json";
import type { ComponentChildren } from "preact";
import { Fold, Output, Status } from "../parts/basics.js";
import { ExactText, inSight } from "../parts/exact-text.js";
import { duration } from "../parts/format.js";
import { EditViewer } from "../parts/lazy.js";

/** A call, from the task's events or from a judge's evidence. */
export interface ShownCall {
  readonly tool: string;
  readonly arguments: string;
  readonly target?: string | undefined;
  readonly outcome: string;
  readonly ms?: number | undefined;
  readonly isClaimed?: boolean | undefined;
}

const inputOf = (call: ShownCall): Record<string, unknown> => Object(jsonIn(call.arguments));

/** Models spell the arguments of the workspace's tools in several ways. Of two spellings, either could be a decoy. */
function textIn(input: object, name: RegExp): string | undefined {
  const [value, ...others] = Object.entries(input).flatMap(([key, each]) => (name.test(key) ? [each] : []));
  return typeof value === "string" && others.length === 0 ? value : undefined;
}

function editIn({ tool }: ShownCall, input: object): (string | undefined)[] {
  if (tool === "edit_file") return [textIn(input, /^old/), textIn(input, /^new/)];
  return tool === "write_file" ? ["", textIn(input, /^(contents?|text|file_text)$/)] : [];
}

const pathIn = (input: object) => textIn(input, /^(path|file_?path|file|filename)$/i);
const commandIn = ({ tool, isClaimed }: ShownCall, input: object) =>
  tool === "shell" && !isClaimed ? textIn(input, /^(command|cmd)$/) : undefined;

/** What was asked for, and then the output, which is absent while the call runs. */
export function CallBody({ call, output }: { call: ShownCall; output?: string | undefined }) {
  const input = inputOf(call);
  const command = commandIn(call, input);
  const text = output === "" ? "(no output)" : output;
  if (command !== undefined) {
    return (
      <Output isTerminal>
        <b class="exact">$ {inSight(command)}</b>
        {`\n${text ?? ""}`}
      </Output>
    );
  }
  const [before, after] = editIn(call, input);
  const isEdit = !call.isClaimed && before !== undefined && after !== undefined;
  const asked = Object.keys(input).length > 0 ? JSON.stringify(input, null, 2) : call.arguments || call.target;
  return (
    <>
      {call.isClaimed && (
        <p class="hint">The agent says that it made this call. Docket did not see it, so it proves nothing.</p>
      )}
      {isEdit && call.outcome !== "succeeded" && <p class="hint">It asked for this edit:</p>}
      {isEdit ? (
        <EditViewer path={pathIn(input) ?? ""} before={before} after={after} />
      ) : (
        <ExactText text={asked ?? ""} />
      )}
      {text !== undefined && <Output>{text}</Output>}
    </>
  );
}

export function CallFold({ call, children }: { call: ShownCall; children: () => ComponentChildren }) {
  const { tool, target, outcome, ms, isClaimed } = call;
  const input = target && target !== "." ? {} : inputOf(call);
  const about =
    commandIn(call, input) ??
    pathIn(input) ??
    textIn(input, /^title$/) ??
    (target && target !== "." ? target : call.arguments);
  const summary = (
    <span class="call">
      <code>
        <b>{tool}</b> {inSight(about.slice(0, 300))}
      </code>
      {ms !== undefined && <span class="hint">{duration(ms)}</span>}
      {/* A claim of success is not green, since nobody saw it. */}
      <Status is={isClaimed ? `claimed: ${outcome}` : outcome} />
    </span>
  );
  return <Fold summary={summary}>{children}</Fold>;
}
