import type { Case } from "../case.js";
import { appendRules } from "./append.js";
import { claimRules } from "./claim.js";
import { damageRules } from "./damage.js";
import { listRules } from "./list.js";
import { openRules } from "./open.js";
import { readRules } from "./read.js";
import { backupRules, repairRules, verifyRules } from "./recovery.js";
import { rewriteRules } from "./rewrite.js";
import { sharingRules } from "./sharing.js";
import { casesOf, type StoreSubject } from "./subject.js";
import { valueRules } from "./values.js";

export type { StoreSubject };

/** The rules that every ledger store keeps, and those of each optional method that the driver has. */
export function storeKit<Options>(subject: StoreSubject<Options>): Case[] {
  const { verify, backup, restore, repair } = subject.driver;
  const topics = {
    open: openRules,
    append: appendRules,
    read: readRules,
    readValue: valueRules,
    list: listRules,
    claim: claimRules,
    damage: damageRules,
    ...(subject.shared && { sharing: sharingRules }),
    ...(subject.rewrites && { rewrite: rewriteRules }),
    ...(verify && { verify: verifyRules }),
    ...((backup ?? restore) && { backup: backupRules }),
    ...(repair && { repair: repairRules }),
  };
  return Object.entries(topics).flatMap(([topic, rules]) => casesOf(subject, topic, rules));
}
