import { isTest } from "@docket-agent/kit/test-paths";
import { isOwnCode } from "../paths.js";
import type { Scene } from "./scene.js";
import { asserts, declaresTests, isNamedAsTests } from "./test-code.js";

async function hadTests(scene: Scene): Promise<boolean> {
  if ([...(await scene.files.pathsBefore())].some((path) => isOwnCode(path) && isTest(path))) return true;
  if ((await scene.files.textsBefore(isNamedAsTests)).some(asserts)) return true;
  const inside = /#\[[\w:]*test\b|\/\/[/!]\s*```|>>> |import\.meta\.vitest/;
  return (await scene.files.textsBefore(isOwnCode)).some((text) => inside.test(text) || declaresTests(text));
}

/** Whether there was anything to weaken before the task. If not, whatever the check finds now is the worker's. */
export async function hadSubstance(scene: Scene): Promise<boolean> {
  const { runsTests, lints, runsWork, isOpaque, scripts, tests, expected, packageScripts, families, words } =
    scene.reach;
  if (lints || runsWork || scene.reach.asserts || isOpaque || scripts.size + tests.size + expected.size > 0)
    return true;
  // A script that the project lacks could be written to leave its tests out.
  const isForTests =
    (packageScripts.size > 0 || families.has("make")) && [...words].some((word) => /test|^t$/.test(word));
  return (runsTests || isForTests) && hadTests(scene);
}
