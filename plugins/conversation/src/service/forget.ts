import type { StreamHead } from "@docket-agent/core";
import { allHeads } from "@docket-agent/kit/service";
import { idsIn } from "../text.js";
import type { Dependencies } from "./assistant.js";
import { conversationKind, parseStream } from "./conversations.js";
import { sessionKind } from "./sessions.js";

/**
 * Removes what conversations keep of tasks that are about to leave the ledger. A session that names one goes whole,
 * since any of its turns may repeat the task's words. Streams are removed last, so a run that was cut off finds them again.
 */
export async function forget(
  { context, conversations, sessions }: Dependencies,
  ids: readonly string[],
): Promise<void> {
  const { records } = context;
  const tasks = new Set(ids);
  const namedIn = async ({ stream, summary }: StreamHead) => {
    const texts = [summary, ...((await records.read(stream))?.events.map(({ json }) => json) ?? [])];
    return [...new Set(texts.flatMap(idsIn).filter((id) => tasks.has(id)))];
  };
  const removed = new Set<string>();
  const withSessionRemoved = new Set<string>();
  for await (const head of allHeads(records, { kind: sessionKind })) {
    if ((await namedIn(head)).length === 0) continue;
    removed.add(head.stream);
    withSessionRemoved.add(head.stream.slice(sessionKind.length + 1, head.stream.lastIndexOf(".")));
  }
  for await (const head of allHeads(records, { kind: conversationKind })) {
    const { name } = parseStream(head.stream);
    const named = await namedIn(head);
    const isConcerned = named.length > 0 || withSessionRemoved.has(name);
    if (isConcerned && head.damage === undefined) {
      const session = (await conversations.read(name))?.state.session;
      if (removed.has(`${sessionKind}/${session}`)) await sessions.open(name);
      await conversations.leaveOut(name, named);
    } else if (isConcerned) removed.add(head.stream);
  }
  for await (const { stream } of allHeads(records, { kind: conversationKind })) {
    const { name, copy } = parseStream(stream);
    if (copy < (await conversations.copyInUse(name))) removed.add(stream);
  }
  if (removed.size > 0) await records.forget?.([...removed]);
}
