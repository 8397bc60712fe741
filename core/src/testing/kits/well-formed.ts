import assert from "node:assert/strict";
import { Secrets } from "../../gates/secrets/secrets.js";
import { Toolbox } from "../../gates/toolbox.js";
import type { Registered } from "../../host/plugins/set-up.js";

/** All that a plugin has registered has the methods and fields that the host will use. */
export function assertWellFormed(registered: Registered): void {
  const { strategies, judges, ledgerStores, providers, tools, sandboxes, services, commands } = registered;
  const have = <Item extends object>(items: readonly Item[], ...methods: (keyof Item & string)[]) => {
    for (const item of items) {
      for (const name of methods) assert.ok(typeof item[name] === "function", `It registered one with no ${name}().`);
    }
  };
  have(strategies, "decide");
  have(registered.workers, "work");
  have(
    registered.agentSources.flatMap(({ agents }) => [...agents.values()]),
    "complete",
    "greet",
  );
  have(registered.meters, "open");
  have(registered.indexes, "open");
  have(judges, "judge");
  have(ledgerStores, "create", "open");
  have(providers, "create");
  have(tools, "access", "run");
  have(sandboxes, "unavailable", "confine");
  have(registered.toolSources, "list", "close");
  have(registered.worktrees, "plan", "open", "confine", "changes");
  have(registered.workspaces, "snapshot", "snapshotAfter", "keepAlive", "diff", "planUndo", "restore");
  have(services, "open");
  have(commands, "run");
  for (const { id, version } of strategies) {
    assert.ok(Number.isInteger(version) && version > 0, `The version of ${id} must be a whole number from 1.`);
  }
  for (const { id, options } of [...providers, ...ledgerStores]) {
    assert.ok(typeof options?.safeParse === "function", `The options of ${id} must be a zod schema.`);
  }
  // Throws for arguments that have no JSON Schema.
  new Toolbox(tools, { secrets: new Secrets({}) });
}
