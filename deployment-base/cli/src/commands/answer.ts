import { isCancel } from "@clack/prompts";
import { codedError } from "@docket-agent/core/errors";

/** The answer to a question. Cancelling the question ends the command. */
export async function answer<T>(asked: Promise<T | symbol>): Promise<T> {
  const given = await asked;
  if (isCancel(given)) throw codedError("usage", "Stopped. Nothing was written.");
  return given as T;
}
