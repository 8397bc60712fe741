import type { Diff, TaskDetail } from "@docket-agent/core";
import { useLayoutEffect, useState } from "preact/hooks";
import { UnsentComments } from "../diff/comments.js";
import { Awaited, Status } from "../parts/basics.js";
import { Name } from "../parts/exact-text.js";
import { DiffViewer } from "../parts/lazy.js";
import { isDiffBehind } from "../state/order.js";
import { useFetched } from "../state/queries.js";

const short = (commit: string | null) => commit?.slice(0, 10) ?? "nothing";

export function Changes({ task }: { task: TaskDetail }) {
  const { id, status, generation, filesChanged, undone, applied, steps, authority, receipt, orders } = task;
  // A diff of running work costs the host a snapshot, so it is not fetched at every call.
  const [refreshed, setRefreshed] = useState(0);
  const version = JSON.stringify([
    status === "running" || task.revision,
    generation,
    filesChanged.length,
    undone,
    steps.map((step) => step.status),
    refreshed,
  ]);
  const answer = useFetched<Diff>(`tasks/${id}/diff`, version);
  const isOutOfDate = status !== "running" && !!answer.value && !!answer.isStale;
  const isBehind = isOutOfDate && !answer.error;
  useLayoutEffect(() => {
    isDiffBehind.set(isBehind);
    return () => isDiffBehind.set(false);
  }, [isBehind]);
  if (filesChanged.length > 0) DiffViewer.preload();
  const { files = [], refs = [], notes = [], patch = "" } = answer.value ?? {};
  const isEmpty = answer.value
    ? files.length + refs.length + notes.length === 0
    : filesChanged.length === 0 && !answer.error;
  const allNotes = [...new Set([...(task.changes?.notes ?? []), ...notes])];
  if (isEmpty) {
    return answer.value && status === "completed" ? <p class="hint">It changed no file.</p> : null;
  }
  return (
    <section aria-labelledby="changes" class="changes">
      <div class="row">
        <h2 id="changes">Changes</h2>
        {applied?.finished && <Status is="applied" />}
        {undone && <Status is={undone.includes("all") ? "undone" : `step ${undone.join(", ")} undone`} />}
        <p class="hint grow">
          {authority.worktree && !applied ? "on " : "in "}
          <code>
            {authority.worktree && !applied ? authority.worktree.branch : (task.worktreeOf ?? task.workspace)}
          </code>
        </p>
        {isOutOfDate && <span class="status amber">This diff is out of date.</span>}
        {status === "running" && (
          <button type="button" onClick={() => setRefreshed(refreshed + 1)}>
            Refresh
          </button>
        )}
      </div>
      {allNotes.length > 0 && <p class="hint text">{allNotes.join("\n")}</p>}
      {task.ranOn && <p class="hint">It ran on top of unfinished changes by task {task.ranOn.join(", ")}.</p>}
      {refs.map(({ repository, name, from, to }) => (
        <p key={`${repository} ${name}`} class="hint">
          <Name is={name} /> moved from {short(from)} to {short(to)}.
        </p>
      ))}
      {(!answer.value || answer.error) && <Awaited answer={answer} />}
      {files.length > 0 && (
        <DiffViewer
          patch={patch}
          files={files}
          tests={receipt && [receipt, ...(receipt.earlier ?? [])].flatMap(({ tests }) => tests?.changed ?? [])}
          task={orders.includes("continue") ? task : undefined}
        />
      )}
      <UnsentComments task={task} />
    </section>
  );
}
