import type { Approval, Operator } from "@docket-agent/core";
import { describeApproval } from "@docket-agent/kit/approval";
import { harmless } from "@docket-agent/kit/safe-text";
import { pendingApproval } from "../orders/orders.js";
import { describeNotice, describeRequest, type Typing } from "../orders/render.js";
import type { ConversationEvent } from "../service/conversation-state.js";

export const inRoom: Typing = { mark: "!", command: (line) => line };

const maxActionLength = 12_000;
/** A client may scroll a long line sideways, where the end of a command would go unseen. */
const row = /.{1,100}$|.{40,99} |.{100}/gsu;
const continued = "(continued)";

export const isTooLongToPost = ({ action }: Approval): boolean => action.length > maxActionLength;

/** Cuts a text into posts, and drops no character. Each post starts with Docket's own words, which no bot obeys. */
export function partsOf(text: string, maxLength: number): string[] {
  const rows = harmless(text)
    .split("\n")
    .flatMap((line) => line.match(row)?.map((piece, index) => (index === 0 ? piece : `  ↳ ${piece}`)) ?? "");
  const parts: string[] = [];
  for (const each of rows) {
    const last = parts.at(-1);
    if (last === undefined) parts.push(each);
    else if (last.length + each.length < maxLength) parts[parts.length - 1] = `${last}\n${each}`;
    else parts.push(`${continued}\n${each}`);
  }
  return parts;
}

/** Nothing for a request that was answered meanwhile. `approval` is set when the text shows one whole. */
export async function textOf(
  event: ConversationEvent | undefined,
  operator: Operator,
): Promise<{ text: string; approval?: string } | undefined> {
  if (event?.type === "answered") return { text: event.text };
  if (event?.type !== "noticed") return undefined;
  const { notice } = event;
  if (notice.type !== "approval") return { text: describeNotice(notice, inRoom) };
  const approval = await pendingApproval(operator, notice.task, notice.approval);
  if (!approval) return undefined;
  const { id } = approval;
  if (!isTooLongToPost(approval)) {
    return { text: describeRequest(notice, describeApproval(approval), id, inRoom), approval: id };
  }
  const how = `Read it in the dashboard or with docket show ${notice.task}, and approve it there. Or: !deny ${id}`;
  return { text: `Task ${notice.task} waits for an approval that is too long to show here.\n${how}` };
}
