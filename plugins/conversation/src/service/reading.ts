import type { Message, ServiceContext, ToolCall, WorkspaceReader } from "@docket-agent/core";
import { clip } from "@docket-agent/kit/excerpt";
import type { Grants } from "../protocol.js";
import { codeOf } from "../thrown.js";
import type { Turn } from "./sessions.js";
import type { Returned } from "./tools.js";

const readTools = ["read_file", "search"];
/** What all the reads for one message may take: a share of the model's input, up to a limit. */
const [share, maxTurnBytes] = [0.3, 96_000];
const [leastBytes, maxResultBytes] = [500, 16_000];

export const isRead = (name: string): boolean => readTools.includes(name);
export const isReadResult = (message: Message): boolean => message.role === "tool" && isRead(message.name);

/** Nothing where no task could have the folder. The assistant gets no tool that `--tool` keeps from workers. */
export function readerFor(context: ServiceContext, { workspace = "", tools }: Grants): WorkspaceReader | undefined {
  try {
    return context.reader(
      workspace,
      readTools.filter((name) => tools?.includes(name) ?? true),
    );
  } catch (thrown) {
    if (codeOf(thrown) !== "input_invalid") throw thrown;
    return undefined;
  }
}

/** Nothing cuts a turn later, so each result fits the room that the turn's earlier reads have left. */
export async function read(
  call: ToolCall,
  reader: WorkspaceReader | undefined,
  { steps }: Turn,
  maxInputBytes: number,
  signal: AbortSignal,
): Promise<Returned> {
  if (!reader) return { text: "This workspace cannot be read.", failed: true };
  const used = Buffer.byteLength(JSON.stringify(steps.map(({ message }) => message).filter(isReadResult)));
  const room = Math.floor(Math.min(maxResultBytes, Math.min(maxTurnBytes, maxInputBytes * share) - used));
  if (room < leastBytes) return { text: "There is no room to read more. Answer now, or delegate.", failed: true };
  const { text, failed } = await reader.read(call, room, signal).catch((thrown) => {
    if (!signal.aborted) throw thrown;
    return { text: "The read was interrupted.", failed: true };
  });
  const bytes = Buffer.byteLength(text);
  return { text: bytes > room ? clip(text, Math.floor((text.length * room) / bytes)) : text, failed };
}
