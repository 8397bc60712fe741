import type { TaskDetail, TaskPage } from "@docket-agent/core";
import { useState } from "preact/hooks";
import type { Project } from "../openapi/host.js";
import { Problem, Title } from "./parts/basics.js";
import { Field, Form, linesOf } from "./parts/field.js";
import { taskLink } from "./parts/format.js";
import { faultsByField, plainWords } from "./parts/plain-words.js";
import type { Refused } from "./state/api.js";
import { setDraft, useDraft } from "./state/drafts.js";
import { useOrder } from "./state/order.js";
import { useFetched } from "./state/queries.js";

type Fields = Readonly<Record<string, string | undefined>>;

const draftName = "new";
const lists = ["outcomes", "checks", "allow", "network"];
const folded = ["strategy", "tier", "worktree", "approve", "allow", "network"];
const fields = ["task", "project", "workspace", "outcomes", "checks", ...folded];
const bundledStrategies = ["direct", "sequential", "parallel", "ladder", "best-of"];

/** It is kept with the draft, so the same form gives the same task when it is sent again after a lost answer. */
const newKey = () => `dashboard/${crypto.getRandomValues(new BigUint64Array(2)).join("-")}`;

/** A field that is left empty is left out, so the host's default applies. */
function taskFileOf(draft: Fields): object {
  const entries = Object.entries({ ...draft, ...(draft.project && { workspace: "" }) }).flatMap(
    ([name, given = ""]) => {
      const value = given.trim();
      return value === ""
        ? []
        : [[name, lists.includes(name) ? linesOf(value) : name === "worktree" ? value === "true" : value]];
    },
  );
  return Object.fromEntries(entries);
}

/** The field that a refusal is about, and what to say beside it. */
function placed({ message }: Refused, draft: Fields): readonly [field: string, text: string] {
  const named = Object.entries(faultsByField(message)).find(([field]) => fields.includes(field));
  const about = /\b(workspace|folder|strategy|worktree|project)\b/i.exec(message)?.[1]?.toLowerCase() ?? "";
  const place = draft.project ? "project" : "workspace";
  const text = plainWords(message).replace(/ \(ENOENT\)/, "");
  return named ?? [about === "workspace" || about === "folder" || about === "project" ? place : about, text];
}

function missingIn({ task, project, workspace }: Fields): readonly [field: string, text: string] | undefined {
  if (!task?.trim()) return ["task", "Say what should be done."];
  return project || workspace?.trim() ? undefined : ["workspace", "Name the folder to work in."];
}

export function NewTask() {
  const { give, busy, fault: refusal } = useOrder();
  const draft = useDraft<Fields>(draftName) ?? {};
  const [fault, setFault] = useState<readonly [field: string, text: string] | "edited">();
  // A draft's grants must be in sight when it is sent.
  const [startsOpen] = useState(() => folded.some((name) => draft[name]));
  const projects = useFetched<Project[]>("projects").value ?? [];
  const recent = useFetched<TaskPage>("tasks?limit=50").value?.tasks ?? [];
  const workspaces = new Set(recent.map(({ worktreeOf, workspace }) => worktreeOf ?? workspace));
  const strategies = new Set([...bundledStrategies, ...recent.map((task) => task.strategy.replace(/@.*/, ""))]);
  const project = projects.find(({ name }) => name === draft.project);

  async function submit(key = draft.key ?? newKey()) {
    setFault(missingIn(draft));
    if (missingIn(draft)) return;
    setDraft(draftName, { ...draft, key });
    const order = { label: "Submit task", path: "tasks", body: taskFileOf({ ...draft, key }), done: "Submitted." };
    const task = await give<TaskDetail>(order, true);
    if (!task) return;
    setDraft(draftName, undefined);
    location.hash = taskLink(task.id);
  }

  const isConflict = refusal?.code === "key_conflict" && draft.key !== undefined;
  const firstTask = isConflict ? /\btask (\w{12})\b/.exec(refusal.message)?.[1] : undefined;
  const [faulty, why] = fault === "edited" ? [] : (fault ?? (refusal && !isConflict ? placed(refusal, draft) : []));
  const bound = (name: string) => ({
    value: draft[name],
    fault: faulty === name ? why : undefined,
    set(value: string) {
      setFault("edited");
      setDraft(draftName, { ...draft, [name]: value });
    },
  });
  return (
    <section class="narrow">
      <Title>New task</Title>
      <Form class="card" submit={() => submit()}>
        <Field label="What should be done?" rows={5} {...bound("task")} />
        {(projects.length > 0 || draft.project) && (
          <Field
            label="Project"
            options={[
              ["", "Another folder"],
              ...projects.map(({ name, exists }) => [name, exists ? name : `${name} (its folder is missing)`] as const),
            ]}
            hint={project && [project.path, ...project.checks.map((check) => `checked with ${check}`)].join(" · ")}
            {...bound("project")}
          />
        )}
        {!draft.project && (
          <Field
            label="Workspace"
            isCode
            suggestions={[...workspaces]}
            hint="The absolute path of a folder on the host."
            {...bound("workspace")}
          />
        )}
        <div class="columns">
          <Field label="Outcomes" rows={2} hint="What must be true at the end, one a line." {...bound("outcomes")} />
          <Field label="Checks" rows={2} isCode hint="Commands that must succeed, one a line." {...bound("checks")} />
        </div>
        <details open={startsOpen}>
          <summary>Strategy, tier and authority</summary>
          <div class="columns">
            <Field
              label="Strategy"
              isCode
              suggestions={[...strategies]}
              placeholder="As configured"
              {...bound("strategy")}
            />
            <Field
              label="Tier"
              options={[
                ["", "As configured"],
                ["simple", "simple"],
                ["medium", "medium"],
                ["high", "high"],
              ]}
              {...bound("tier")}
            />
            <Field
              label="Work in"
              options={[
                ["", "As configured"],
                ["false", "The folder itself"],
                ["true", "A git worktree of its own"],
              ]}
              {...bound("worktree")}
            />
            <Field
              label="Ask me before"
              options={[
                ["", "As configured"],
                ["plan", "The plan starts"],
                ["steps", "Each step"],
              ]}
              {...bound("approve")}
            />
            <Field
              label="Allowed commands"
              rows={2}
              isCode
              hint="These need no approval where there is no sandbox."
              {...bound("allow")}
            />
            <Field
              label="Network"
              rows={2}
              isCode
              hint="Hosts that sandboxed commands may reach."
              {...bound("network")}
            />
          </div>
        </details>
        <Problem text={faulty === "" ? why : undefined} />
        {isConflict && (
          <p class="card need amber" role="alert">
            <span>
              This form was submitted before you changed it.{" "}
              {firstTask && <a href={taskLink(firstTask)}>Open the first task</a>}
            </span>
          </p>
        )}
        <div class="row">
          {isConflict ? (
            <button type="button" class="primary" onClick={() => submit(newKey())}>
              Submit as another task
            </button>
          ) : (
            <button type="submit" class="primary" aria-disabled={busy}>
              Submit task
            </button>
          )}
          {Object.keys(draft).length > 0 && (
            <button type="button" class="quiet" onClick={() => setDraft(draftName, undefined)}>
              Clear
            </button>
          )}
        </div>
      </Form>
    </section>
  );
}
