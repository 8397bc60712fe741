// Runs Docket on a real open model, with nothing scripted. See docs/small-models.md.

import { join } from "node:path";
import { parseArgs } from "node:util";
import { bin } from "../bench/home.js";
import { conclude, fromCaller, scratchFolder } from "../repo/command.js";
import { compare } from "./compare.js";
import { docketIn } from "./docket.js";
import { firstRun } from "./example.js";
import { configure, score } from "./scores.js";
import { servers } from "./servers.js";
import { taskSet } from "./tasks.js";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    server: { type: "string", default: "ollama" },
    // Servers that already have the model, as `smollm3`.
    "base-url": { type: "string" },
    "reviewer-url": { type: "string" },
    // Another build, to compare with.
    docket: { type: "string", default: bin },
    // At the example. The first is greedy.
    tries: { type: "string", default: "4" },
    "working-time": { type: "string", default: "8h" },
    unguided: { type: "boolean", default: false },
  },
});
const [job = "example", ...only] = positionals;
const serve = servers[values.server];
if (!serve || !["example", "tuning", "held-out", "tiers", "judge", "strategies"].includes(job)) {
  console.error(
    "Usage: test:real-model -- [example|tuning|held-out|tiers|judge|strategies] [--server ollama|llama.cpp]",
  );
  process.exit(2);
}

const scratch = scratchFolder("real-model");
const home = join(scratch, "home");
const docket = docketIn(fromCaller(values.docket), home);
const served = async () => values["base-url"] ?? serve(scratch);

if (job === "strategies") {
  await compare(docket, home, scratch, only, values["base-url"]);
} else if (job === "example") {
  conclude(
    await firstRun(docket, home, await served(), scratch, Number(values.tries)),
    "A real model fixed the failing test, and Docket verified it.",
  );
} else {
  const baseUrl = await served();
  await configure(docket, home, {
    baseUrl,
    reviewerUrl: values["reviewer-url"] ?? baseUrl,
    guided: !values.unguided,
    workingTime: values["working-time"],
  });
  if (job === "tiers" || job === "judge") console.log(JSON.stringify((await docket("eval", job)).json, null, 2));
  else
    await score(
      docket,
      taskSet(job).filter(({ name }) => only.length === 0 || only.includes(name)),
      scratch,
    );
}
