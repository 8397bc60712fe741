import { SyncHook } from "tapable";
import type { ZodType } from "zod";
import { configFields } from "../../contract/fields.js";
import type { Hook, Hooks, Host, Plugin, Provided, RuntimeHooks } from "../../contract/plugin.js";

export const kinds = [
  "strategies",
  "workers",
  "agentSources",
  "judges",
  "ledgerStores",
  "providers",
  "tools",
  "toolSources",
  "sandboxes",
  "workspaces",
  "worktrees",
  "meters",
  "indexes",
  "services",
  "commands",
] as const;
export const runtimeHooks = ["workerContext", "plannerContext", "beforeToolCall", "taskChanged"] as const;

export type Kind = keyof Provided;
export type Registered = { [K in Kind]: Provided[K][] };
export type Taps = { [Name in keyof RuntimeHooks]: { name: string; listener: RuntimeHooks[Name] }[] };

export const idOf = (item: Provided[Kind]): string => ("id" in item ? item.id : item.name);

export function configSchemaOf(plugin: Plugin): ZodType | undefined {
  return typeof plugin.config === "function" ? plugin.config(configFields) : plugin.config;
}

/**
 * Runs a plugin's `setup` and collects what it offers. Each plugin has registration hooks of its own, so it can
 * be loaded at any time, and a `setup` that throws leaves nothing behind.
 */
export async function setUp(
  plugin: Plugin,
  helpers: Omit<Host, "hooks">,
  config: unknown,
): Promise<{ registered: Registered; taps: Taps }> {
  let open = true;
  const tapOnly = <Listener>(tap: Hook<Listener>["tap"]): Hook<Listener> => ({
    tap(name, listener) {
      if (!open) throw new Error(`${plugin.name} tapped a hook after its setup had ended.`);
      tap(name, listener);
    },
  });
  const registration = kinds.map((kind) => ({ kind, hook: new SyncHook<[unknown]>(["register"], kind) }));
  const taps: Taps = { workerContext: [], plannerContext: [], beforeToolCall: [], taskChanged: [] };
  const hooks = Object.fromEntries([
    ...registration.map(({ kind, hook }) => [kind, tapOnly(hook.tap.bind(hook))]),
    ...runtimeHooks.map((hook) => [hook, tapOnly<never>((name, listener) => taps[hook].push({ name, listener }))]),
  ]) as Hooks;

  await plugin.setup({ ...helpers, hooks }, config);
  open = false;

  const registered = registration.map(({ kind, hook }) => {
    const items: unknown[] = [];
    hook.call((item: unknown) => items.push(item));
    return [kind, items];
  });
  return { registered: Object.fromEntries(registered), taps };
}
