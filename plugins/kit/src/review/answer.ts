import type { Evidence, Host, Judgment, ModelReply, Question } from "@docket-agent/core";
import * as z from "zod";
import { jsonIn } from "../json.js";

const plain = z.object({
  verdict: z.enum(["completed", "incomplete", "blocked", "inconclusive"]),
  reason: z.string(),
});

function formatOf(answer: z.ZodType): Question["output"] {
  const { $schema: _, ...schema } = z.toJSONSchema(answer);
  return { name: "verdict", schema };
}

/** Strict structured output has no optional keys, so an empty `quote` stands for none. */
const formats = { plain: formatOf(plain), quoting: formatOf(plain.extend({ quote: z.string() })) };
const compiled = z.compile(plain.extend({ quote: z.unknown().optional() }));

type Asked = Pick<Evidence, "passRestsOn">;

export const answerFormat = ({ passRestsOn }: Asked): Question["output"] =>
  passRestsOn ? formats.quoting : formats.plain;

/** A reply that is one fenced block and nothing else is unambiguous. */
const unfenced = (text: string) => text.trim().replace(/^```(?:json)?\n([\s\S]*)```$/i, "$1");

/** Undefined unless the whole text is a verdict. A `quote` that is missing, is no text or was not asked for is none. */
export function verdictIn(text: string, { passRestsOn }: Asked): Judgment | undefined {
  const { data } = compiled.safeParse(jsonIn(unfenced(text)));
  if (!data) return undefined;
  const { verdict, reason, quote } = data;
  return passRestsOn && typeof quote === "string" && quote.trim() ? { verdict, reason, quote } : { verdict, reason };
}

export function assertWhole({ finish }: ModelReply, host: Host): void {
  if (finish === "length") {
    const advice = "Raise roles.reviewer.maxOutputTokens, or lower its thinking level.";
    throw host.error("judge_cut_off", `The reviewer's reply was cut off by the output limit. ${advice}`);
  }
  if (finish === "refused") throw host.error("judge_malformed", "The reviewer refused to answer.");
}

/** The reply's verdict. Any other reply is a failure, and throws. */
export function readAnswer(reply: ModelReply, asked: Asked, host: Host): Judgment {
  assertWhole(reply, host);
  const judgment = verdictIn(reply.text, asked);
  if (judgment) return judgment;
  const start = JSON.stringify(host.http.excerpt(reply.text, 200));
  throw host.error("judge_malformed", `The reviewer's reply is not {"verdict", "reason"} JSON. It begins: ${start}`);
}
