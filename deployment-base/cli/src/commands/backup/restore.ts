import { existsSync, lstatSync, mkdirSync, readdirSync, realpathSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { codedError, failureOf } from "@docket-agent/core/errors";
import { configuredLedger, ledgerFolderOf } from "@docket-agent/core/host";
import { pathFrom } from "@docket-agent/kit/paths";
import type { Context } from "../../context.js";
import { configFile, readConfigText } from "../../files/config.js";
import { type HomeBase, ledgerOf, loadBase } from "../../host/base.js";
import { homeOptions } from "../../host/session.js";
import { restore as restoreInPlace, storesOf } from "../ledger/ledger.js";
import { type Contents, partsOf, readContents } from "./contents.js";
import { explained } from "./errors.js";
import { restoreFiles, verifyFiles } from "./restore-home.js";
import { reconnectWorktrees, worktreesIn } from "./worktrees.js";

/** The home's ledger has never held a record, as after `docket init`. */
async function isUnused(base: HomeBase): Promise<boolean> {
  const { driver, options } = await ledgerOf(base);
  const holdsNothing = async () => {
    const store = await driver.open(options, "read");
    return (await store.list({ kind: "task", limit: 1 }).finally(() => store.close())).heads.length === 0;
  };
  // The audit reads every byte, so it comes second.
  const audit =
    driver.restore && (await holdsNothing().catch(() => false)) ? await driver.verify?.(options) : undefined;
  if (audit?.streams !== 0 || audit.faults.length + audit.notes.length > 0) return false;
  // Fails while a host has it.
  await (await driver.open(options, "write")).close();
  return true;
}

/** The backup's config and pins, for the home that is to get them. A backup of the ledger alone has neither. */
function baseFrom(context: Context, saved: string | undefined): HomeBase {
  const options = homeOptions({ ...context, home: saved ?? context.home }, "stores");
  return loadBase({ ...options, home: context.home, draftConfig: saved ? readConfigText(saved) : "ledger: {}" }, true);
}

async function restoreLedger(base: HomeBase, folder: string, makeRoom: (() => void) | undefined) {
  const { driver, options } = await configuredLedger(base);
  const attempt = async () => {
    const done = await driver.restore?.(options, folder);
    if (done) return done;
    const advice = "Restore it into a new home, and move it with: docket ledger migrate";
    throw codedError("usage", `This home's ${driver.id} store cannot take the backup's ledger. ${advice}`);
  };
  // The store has verified the backup by the time that it finds another ledger in the way.
  return attempt().catch((thrown) => {
    if (!makeRoom || failureOf(thrown).code !== "ledger_exists") throw thrown;
    makeRoom();
    return attempt();
  });
}

/** What the operator has yet to do, or must know. */
function notesOn(contents: Contents, restored: readonly string[], home: string): string[] {
  const worktrees = restored.includes("worktrees") ? worktreesIn(home, contents.entries) : [];
  const orphans = reconnectWorktrees(worktrees);
  const hasMoved = realpathSync.native(home) !== contents.home;
  return [
    !contents.hasLedger &&
      `The tasks are in the ${contents.store} store, and not in the backup. If that was lost too, restore it with its database's own tools.`,
    contents.lacksSecrets &&
      !existsSync(join(home, "secrets")) &&
      "The backup has no logins: the dashboard gets a new token, and an MCP server needs docket mcp-login again.",
    hasMoved &&
      worktrees.length > 0 &&
      `Tasks look for their worktrees in ${contents.home}. Move the home there before they go on.`,
    ...orphans.map(
      (path) =>
        `No repository knows ${path} any more. Its files are there; move it away, and its task starts a new one.`,
    ),
  ].filter((note) => typeof note === "string");
}

function notesOnGoingBack(restored: readonly string[], when: string): string[] {
  if (restored.includes("ledger")) {
    return [
      `Any task that was unfinished at ${when} goes on from there, and may do again what it did since.`,
      "Any task that was pruned or erased since then is back. If one held a secret, erase it again.",
    ];
  }
  if (!restored.includes("worktrees")) return [];
  return [`The snapshots and worktrees of any task that was pruned or erased since ${when} are back in worktrees/.`];
}

/** Verifies everything before it writes anything. If it is cut off, the same command finishes it. */
async function restoreAll(context: Context, folder: string, contents: Contents | undefined) {
  const [{ home }, parts, config] = [context, partsOf(folder), configFile(context.home)];
  await verifyFiles(folder, contents?.entries ?? []);
  const own = existsSync(config) ? storesOf(context) : undefined;
  const unused = own && (await isUnused(own)) ? own : undefined;
  const replacesConfig = unused && contents && lstatSync(config).isFile();
  const notes: string[] = [];
  const setConfigAside = () => {
    if (!replacesConfig || !existsSync(config)) return;
    let aside = `${config}.before-restore`;
    for (let number = 2; existsSync(aside); number++) aside = `${config}.before-restore-${number}`;
    renameSync(config, aside);
    notes.push(`The config that was here is kept as ${aside}.`);
  };
  const makeRoom =
    unused &&
    (() => {
      setConfigAside();
      const ledger = ledgerFolderOf(unused);
      for (const name of readdirSync(ledger))
        if (name !== "lost+found") rmSync(join(ledger, name), { recursive: true });
    });

  mkdirSync(home, { recursive: true, mode: 0o700 });
  let ledger: { restored: readonly string[]; notes: readonly string[] } | undefined;
  if (contents?.hasLedger ?? true) {
    const base = own && !replacesConfig ? own : baseFrom(context, contents && parts.home);
    const isInTheWay = unused && ledgerFolderOf(unused) === ledgerFolderOf(base);
    ledger = await restoreLedger(base, contents ? parts.ledger : folder, isInTheWay ? makeRoom : undefined);
    if (ledger.restored.length > 0) dropSearchIndex(context);
  }
  setConfigAside();
  const files = await restoreFiles(folder, home, contents?.entries ?? []);
  const restored = [...(ledger?.restored.length ? ["ledger"] : []), ...files.restored];
  const kept = [...(ledger?.restored.length === 0 ? ["ledger"] : []), ...files.kept];
  // Where there was no ledger, the store's notes only say that its files came from the backup.
  if (restored[0] === "ledger" && own && !unused) notes.push(...(ledger?.notes ?? []));
  if (contents) notes.push(...notesOn(contents, restored, home));
  else if (!own)
    notes.push(`That backup has the ledger alone. For a config, which keeps it: ${context.command("docket init")}`);
  notes.push(...notesOnGoingBack(restored, contents?.madeAt ?? "the time of the backup"));
  return { home, restored, kept, notes };
}

export async function restore(context: Context, given: string): Promise<void> {
  const folder = pathFrom(context.cwd, given);
  const done = await restoreAll(context, folder, readContents(folder)).catch((thrown) => {
    throw explained(thrown, `The restore into ${context.home} did not finish`, "Mend that, and run it again.");
  });
  const { home, restored, kept, notes } = done;

  const lines = [
    restored.length > 0 ? `Restored in ${home}: ${restored.join(", ")}.` : `Nothing is missing in ${home}.`,
    ...(kept.length > 0
      ? [`Kept as the home has them: ${kept.join(", ")}. To get the backup's, move one away and restore again.`]
      : []),
    ...notes,
  ];
  context.print(done, () => lines.join("\n"));
}

/** After going back, a task can reach the same revision by other events, which the index would not notice. */
const dropSearchIndex = ({ home }: Context) => rmSync(join(home, "search"), { recursive: true, force: true });

/** `docket ledger restore`. A home that is lost, or has just been made, needs more than its ledger. */
export async function restoreLedgerAlone(context: Context, given: string): Promise<void> {
  const saved = await ledgerIn(context, given);
  if (saved === undefined) return restore(context, given);
  await restoreInPlace(context, saved);
  dropSearchIndex(context);
}

async function ledgerIn(context: Context, given: string): Promise<string | undefined> {
  if (!existsSync(configFile(context.home))) return undefined;
  if (await isUnused(storesOf(context))) return undefined;
  const parts = partsOf(pathFrom(context.cwd, given));
  return existsSync(parts.contents) ? parts.ledger : given;
}
