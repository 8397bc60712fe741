import { codedError } from "@docket-agent/core/errors";
import type { Context } from "../../context.js";
import { withSession } from "../../host/session.js";
import { count } from "../../render/text.js";
import { order } from "./order.js";

export interface ManyFlags {
  readonly all?: boolean;
  readonly code?: string;
  readonly note?: string;
}

const pastTense = { retry: "Retried", cancel: "Cancelled", close: "Closed" };
const maxRefusalsShown = 10;

/** One id alone prints its task, as every other order does. Exits with 2 if any task refused. */
export async function orderMany(context: Context, name: keyof typeof pastTense, ids: string[], flags: ManyFlags) {
  const [{ all, code, note }, [id, other]] = [flags, ids];
  if (id === undefined && !all && code === undefined)
    throw codedError("usage", "Name a task, or give --all or --code.");
  if (id !== undefined && all) throw codedError("usage", "Name tasks or give --all, not both.");
  if (id !== undefined && other === undefined && code === undefined)
    return order(context, (operator) => operator[name]({ id, note }));

  return withSession(context, "order", async ({ operator, serving }) => {
    const answer = await operator.orderMany({ order: name, ids: id === undefined ? undefined : ids, all, code, note });
    const { done, refused } = answer;
    const lines = refused
      .slice(0, maxRefusalsShown)
      .map((each) => (each.message.includes(each.id) ? each.message : `${each.id}: ${each.message}`));
    if (refused.length > lines.length) lines.push(`And ${refused.length - lines.length} more; --json lists them.`);
    lines.push(
      `${pastTense[name]} ${count(done.length, "task")}.${refused.length > 0 ? ` ${refused.length} refused.` : ""}`,
    );
    context.print(answer, () => lines.join("\n"));
    if (name === "retry" && done.length > 0 && !serving)
      context.say(`No host is serving. To go on: ${context.command("docket serve --until-idle")}`);
    return refused.length > 0 ? 2 : 0;
  });
}
