import { storeOf } from "./store.js";

/** What has been typed and not sent. It is in the browser's storage, so that it outlasts its form and its page. */

const prefix = "docket-draft/";
const keptMs = 30 * 86_400_000;

type Drafts = Readonly<Record<string, unknown>>;

function read(): Drafts {
  const drafts: Record<string, unknown> = {};
  for (const [key, json] of Object.entries(localStorage)) {
    if (!key.startsWith(prefix)) continue;
    const { at, value } = JSON.parse(json);
    if (Date.now() - at > keptMs) localStorage.removeItem(key);
    else drafts[key.slice(prefix.length)] = value;
  }
  return drafts;
}

const drafts = storeOf("storage", read);

/** A task's drafts have names that begin with its id. An undefined or empty value drops the draft. */
export function setDraft(name: string, value: unknown): void {
  const { [name]: _, ...others } = drafts.get();
  const isEmpty = value === undefined || value === "" || (Array.isArray(value) && value.length === 0);
  // This comes first: if the storage is full, the text is still on the page.
  drafts.set(isEmpty ? others : { ...others, [name]: value });
  if (isEmpty) localStorage.removeItem(prefix + name);
  else localStorage.setItem(prefix + name, JSON.stringify({ at: Date.now(), value }));
}

export function dropDrafts(start: string): void {
  for (const name of Object.keys(drafts.get())) if (name.startsWith(start)) setDraft(name, undefined);
}

export const tasksWithDrafts = (): Set<string> =>
  new Set(Object.keys(drafts.get()).flatMap((name) => /^\w+(?=\/)/.exec(name) ?? []));

export const useDrafts = (): Drafts => drafts.use();

export const useDraft = <Value = string>(name: string): Value | undefined => useDrafts()[name] as Value | undefined;
