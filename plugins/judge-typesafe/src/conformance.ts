import type { Conformance } from "@docket-agent/core/testing";
import type { Question } from "./client.js";

/** A made-up reply of the service, sure of its answer to every question. */
const sureThat = (choice: string, noul: number) => (body: string) => {
  const questions: Record<string, Question> = JSON.parse(body).questions;
  const answers = Object.entries(questions).map(([key, { type }]) => [
    key,
    type === "noul" ? { type, noul } : { type, choice, probabilities: { [choice]: 1 } },
  ]);
  return { answers: Object.fromEntries(answers) };
};

export default {
  config: { apiKey: "made-up-for-the-kit" },
  judges: {
    typesafe: { done: { respond: sureThat("completed", 1) }, notDone: { respond: sureThat("incomplete", 0) } },
  },
} satisfies Conformance;
