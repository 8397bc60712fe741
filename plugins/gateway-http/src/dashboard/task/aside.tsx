import type { TaskDetail } from "@docket-agent/core";
import { Facts, Status } from "../parts/basics.js";
import { Choices } from "../parts/choices.js";
import { duration, money } from "../parts/format.js";
import { waiver } from "./orders.js";

const lines = (items: readonly string[]) => items.length > 0 && <code>{items.join("\n")}</code>;

function Outcomes({ task }: { task: TaskDetail }) {
  return (
    <section class="card">
      <h2>Outcomes</h2>
      {task.book.map(({ text, state, evidence }, index) => (
        <div key={index} class="outcome">
          <p class="text">
            <Status is={state} /> {task.book.length > 1 && `${index + 1}. `}
            {text}
          </p>
          <p class="hint text">{[...new Set(evidence)].join("\n")}</p>
          {state === "open" && <Choices of={waiver(task, index + 1)} />}
        </div>
      ))}
    </section>
  );
}

export function Aside({ task }: { task: TaskDetail }) {
  const { usage, authority } = task;
  return (
    <div class="aside">
      {task.book.length > 0 && <Outcomes task={task} />}
      <section class="card">
        <h2>Cost</h2>
        <Facts
          of={{
            Money: money(usage.costUsd),
            Tokens: `${usage.inputTokens.toLocaleString("en-US")} in, ${usage.outputTokens.toLocaleString("en-US")} out${usage.estimated ? " (estimated)" : ""}`,
            "Model calls": usage.modelCalls.toLocaleString("en-US"),
            Time: duration(usage.workingMs),
          }}
        />
      </section>
      <section class="card">
        <h2>Details</h2>
        <Facts
          of={{
            Workspace: <code>{task.workspace}</code>,
            Project: task.project,
            Strategy: task.strategy,
            From: task.origin,
            Checks: lines(task.checks),
            Allowed: lines(authority.allow),
            "Outside sandbox": lines(authority.allowOutside),
            "May read": lines(authority.read ?? []),
            Network: lines(authority.network),
            Secrets: lines(authority.secrets),
          }}
        />
      </section>
    </div>
  );
}
