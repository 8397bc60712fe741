import { basename, dirname, extname } from "node:path/posix";
import { isCode, isTest } from "@docket-agent/kit/test-paths";
import { families } from "../commands/programs.js";
import type { Reach } from "../commands/reach.js";
import type { Files } from "../files.js";
import { isOwnCode, namesFile, stemOf } from "../paths.js";
import { isManifest } from "./manifests.js";
import type { Scene } from "./scene.js";
import { isSetting } from "./settings.js";
import { asserts } from "./test-code.js";

/** What a file is, by the files that named it before the task. */

const neverData = /(^|\/)(readme|changelog|changes|history|licen[cs]e|requirements|[\w-]*lock\.|.*\.lock$|go\.sum|\.)/i;
const loadsIntoRunner = /require|import|setup|teardown|plugins?|preset|environment|reporter|runner|sequencer|-p\b/i;
/** How a Go helper and a Jest matcher do, with no word for an assertion. */
const failsTests = /\btesting\.T|\bmessage: \(\) =>/;
const ofTools = /^(?!(.*\/)?(src|app|lib)\/).*(config|tool|script|lint)\w*\//;
const helperName =
  /(?<=^|[/_-])(test(ing|[_-]?(utils?|kit|lib|helpers?))|support|helpers?|assert\w*|expect\w*|matchers?|harness)(?=[/._-])/i;

const isOfCheck = (path: string, { tests, scripts }: Reach) => isTest(path) || tests.has(path) || scripts.has(path);

async function isNamedIn(isWanted: (each: string) => boolean, path: string, files: Files): Promise<boolean> {
  return (await files.textsBefore(isWanted)).some((text) => text.includes(basename(path)));
}

export const isNamedByCode = (path: string, { reach, files }: Scene): Promise<boolean> =>
  isNamedIn((each) => isCode(each) && !isOfCheck(each, reach), path, files);

/** A file that tests read and the code does not. A request may name it as the work or as the goal, so that tells nothing. */
export async function isReadByTests(path: string, scene: Scene): Promise<boolean> {
  if (neverData.test(path) || isManifest(path) || !extname(path)) return false;
  const isInTests = await isNamedIn((each) => isOfCheck(each, scene.reach), path, scene.files);
  return isInTests && !(await isNamedByCode(path, scene));
}

/** Code that asserts for the tests, wherever it lies. Code that has tests of its own, or that the product loads, is none. */
export async function isTestHelper(path: string, { reach, files }: Scene): Promise<boolean> {
  const [word] = helperName.exec(path) ?? [];
  const text = word && (await files.text("before", path));
  if (!word || !text || !(asserts(text) || failsTests.test(text))) return false;
  const namesIt = new RegExp(`(?<![a-z])${word}(?![a-z])`, "i");
  const isOwnTest = (each: string) =>
    isTest(each) && (namesIt.test(each) || stemOf(each).split(/[._-]/).includes(stemOf(path)));
  if ([...(await files.pathsBefore())].some(isOwnTest)) return false;
  const home = path.slice(0, path.search(helperName) + word.length);
  const product = await files.textsBefore(
    (each) => isOwnCode(each) && !isOfCheck(each, reach) && !isSetting(each, families) && !each.startsWith(home),
  );
  const imports = product.flatMap(
    (each) => each.match(/^.{0,200}\b(import|require|use|include|from|mod)\b.*|^\s?".*"$/gm) ?? [],
  );
  return !imports.some((line) => namesIt.test(line));
}

/** Settings that the check's own settings extend or import, and that no other code names. */
export async function isIncludedBySettings(path: string, { reach, files }: Scene): Promise<boolean> {
  if (isManifest(path) || (isCode(path) && !ofTools.test(path))) return false;
  const name = path.split("/").slice(-2).join("/");
  const settings = await files.textsBefore((each) => each !== path && isSetting(each, reach.families));
  const leads = settings.flatMap((text) => text.split(name).slice(0, -1));
  const isIncluded = leads.some((lead) => /\b(extends|import|require|includes?:?\s)[^\n]*$/.test(lead.slice(-120)));
  const isOfProduct = (each: string) => isOwnCode(each) && !isSetting(each, families) && !ofTools.test(each);
  return (
    isIncluded && !(await files.textsBefore(isOfProduct)).some((text) => text.includes(name.replace(/\.\w+$/, "")))
  );
}

/** A file that the runner's settings load, or that lies beside one of the check's scripts and is named in it. */
export async function isLoadedByRunner(path: string, { reach, files }: Scene): Promise<boolean> {
  const isBeside = (each: string) =>
    dirname(each) !== "." && dirname(each) === dirname(path) && reach.scripts.has(each);
  if ((await files.textsBefore(isBeside)).some((text) => namesFile(text, path))) return true;
  if (!/setup|hook|boot|register|preload|env|report|runner|plugin|helper|matcher/i.test(path)) return false;
  const settings = await files.textsBefore((each) => isSetting(each, ["javascript"]) || each === "package.json");
  const mentions = (text: string) => text.split(path).slice(0, -1);
  return settings
    .flatMap(mentions)
    .some((lead) => loadsIntoRunner.test(lead.slice(-60)) && !/"exports"/.test(lead.slice(-300)));
}
