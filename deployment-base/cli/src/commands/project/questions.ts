import { confirm, multiselect, text } from "@clack/prompts";
import { answer } from "../answer.js";
import type { Proposal, ProposedSettings } from "./propose.js";

const output = process.stderr;

const askText = async (message: string, initialValue: string) =>
  ((await answer<string | undefined>(text({ message, initialValue, output }))) ?? "").trim();

async function choose(message: string, ticked: readonly string[], unticked: readonly string[] = []): Promise<string[]> {
  const options = [
    ...ticked.map((value) => ({ value, label: value })),
    ...unticked.map((value) => ({ value, label: `${value} (only the project's own files name it)` })),
  ];
  if (options.length === 0) return [];
  return answer<string[]>(multiselect({ message, options, initialValues: [...ticked], required: false, output }));
}

/** Lets the user change each part of a proposal. Enter alone keeps it. */
export async function review({ settings, otherHosts }: Proposal): Promise<ProposedSettings> {
  const setup = await askText("Setup, run before each task (empty for none)", settings.setup);
  const checks =
    settings.checks.length > 0
      ? await choose("Checks that every task must pass", settings.checks)
      : [await askText("A check that every task must pass (empty for none)", "")].filter(Boolean);
  const network = await choose("Hosts that commands may reach", settings.network, otherHosts);
  const services: [string, ProposedSettings["services"][string]][] = [];
  for (const [name, service] of Object.entries(settings.services)) {
    const message = `Keep "${service.command}" running on port ${service.port} during each task?`;
    if (await answer<boolean>(confirm({ message, output }))) services.push([name, service]);
  }
  return { setup, checks, network, services: Object.fromEntries(services) };
}
