import assert from "node:assert/strict";
import type { Append } from "../../../contract/ledger.js";
import type { Change, Workspaces } from "../../../contract/workspace.js";
import type { Event } from "../../../task/events.js";

const filesIn = (snapshot: string): string[] => JSON.parse(snapshot);
const addedBy = ({ from, to }: Change) => filesIn(to).filter((path) => !filesIn(from).includes(path));
const unused = () => assert.fail("The kit has no real files.");

/** Folders that are only lists of names. A write happens as its intent is saved, so the commits alone give them back. */
export class NamedFiles {
  readonly #folders = new Map<string, Set<string>>();
  readonly #forks = new Map<number, string>();

  /** `adopted` gathers what attempts have brought into the workspace. */
  constructor(
    private readonly workspace: string,
    private readonly adopted: string[],
  ) {}

  in(folder: string): string[] {
    return [
      ...new Set([...(this.#folders.get(folder) ?? []), ...(folder === this.workspace ? this.adopted : [])]),
    ].sort();
  }

  follow({ events }: Append): void {
    for (const event of events.map(({ json }): Event => JSON.parse(json))) {
      if (event.type === "fork_made") {
        this.#forks.set(event.step, event.folder);
        this.#folders.set(event.folder, new Set(filesIn(event.snapshot)));
      }
      if (event.type !== "tool_called" || event.access.type !== "write") continue;
      const folder = this.#forks.get(event.step) ?? this.workspace;
      this.#folders.set(folder, new Set(this.#folders.get(folder)).add(event.access.path));
    }
  }

  get workspaces(): Workspaces {
    const snapshot = (folder: string) => ({ id: JSON.stringify(this.in(folder)), unsaved: [], repositories: [] });
    return {
      id: "names",
      snapshot: async ({ workspace }) => snapshot(workspace),
      snapshotBefore: async ({ workspace }) => snapshot(workspace),
      keepAlive: () => () => {},
      async snapshotAfter({ workspace }, { from }) {
        const taken = snapshot(workspace);
        return { ...taken, changed: addedBy({ from, to: taken.id }), dependencies: [], notes: [] };
      },
      async diff(_, changes) {
        const paths = changes.flatMap(addedBy);
        const files = paths.map((path) => ({ path, status: "added", added: 0, removed: 0 }) as const);
        return { files, refs: [], patch: paths.map((path) => `+++ b/${path}\n`).join(""), notes: [] };
      },
      saveDependencies: async () => "none",
      openFork: async ({ workspace }, name) => {
        const folder = `${workspace}-${name}`;
        const isNew = !this.#folders.has(folder);
        return { folder, root: folder, original: workspace, isNew, snapshot: snapshot(isNew ? workspace : folder) };
      },
      dropForks: async () => {},
      adopt: async ({ workspace }, change) => {
        this.adopted.push(...addedBy(change));
        return { conflicts: [], notes: [], isSame: snapshot(workspace).id === change.to };
      },
      ...{ planUndo: unused, restore: unused, listFiles: unused, readFiles: unused, wasBuilt: unused, fork: unused },
      ...{
        commit: unused,
        removeIfUnchanged: unused,
        planApply: unused,
        apply: unused,
        workHeld: unused,
        forget: unused,
      },
    };
  }
}
