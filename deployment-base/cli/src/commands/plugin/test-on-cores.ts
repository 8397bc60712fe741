import { testOnCores } from "@docket-agent/compat";
import { codedError, failureOf } from "@docket-agent/core/errors";
import { pathFrom } from "@docket-agent/kit/paths";
import type { Context } from "../../context.js";
import { count } from "../../render/text.js";

/** `plugin test --core`: the compatibility matrix for one plugin. */
export async function testOnGivenCores(context: Context, path: string, given: readonly string[]): Promise<number> {
  const tarballs = given.map((tarball) => pathFrom(context.cwd, tarball));
  context.say(`Testing the plugin on ${count(new Set(tarballs).size, "core")}.`);
  const { ok, results, report } = await testOnCores(pathFrom(context.cwd, path), tarballs).catch((thrown) => {
    throw codedError("usage", failureOf(thrown).message);
  });
  const cores = results.map(({ column, cell }) => ({ tarball: column, ...cell }));
  context.print({ ok, cores }, () => report);
  return ok ? 0 : 1;
}
