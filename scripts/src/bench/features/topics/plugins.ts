import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { medianTime } from "../../figures.js";
import { type Home, withHome } from "../../home.js";
import type { Feature } from "../feature.js";

const filesEach = 300;

/** A plugin with as many files as one with a library or two has. */
function pin({ root, docket }: Home, name: string): void {
  const folder = join(root, name);
  mkdirSync(folder);
  const manifest = { name, version: "1.0.0", type: "module", docket: { provides: { hooks: ["taskChanged"] } } };
  const peerDependencies = { "@docket-agent/core": ">=0.1.0" };
  writeFileSync(join(folder, "package.json"), JSON.stringify({ ...manifest, peerDependencies }));
  const setup = `setup(host) { host.hooks.taskChanged.tap("${name}", () => {}); }`;
  writeFileSync(join(folder, "index.js"), `export default { name: "${name}", ${setup} };`);
  for (let file = 2; file < filesEach; file++) writeFileSync(join(folder, `${file}.js`), `// ${file}\n`.repeat(1000));
  docket("plugin", "add", folder);
}

const measure = (pins: number) =>
  withHome({}, async (home) => {
    for (let number = 0; number < pins; number++) pin(home, `made-up-${number}`);
    const time = (args: string[], check: (printed: string) => void) =>
      medianTime(3, () => check(home.docket(...args, "--json")));
    const namesEach = (printed: string) => assert.equal(printed.match(/"made-up-\d+/g)?.length, pins);
    return {
      "plugin list": await time(["plugin", "list"], namesEach),
      "plugin verify": await time(["plugin", "verify"], namesEach),
      doctor: await time(["doctor"], namesEach),
      run: await time(["run", "Read the notes.", "--tier", "simple"], (printed) =>
        assert.equal(JSON.parse(printed).status, "completed"),
      ),
    };
  });

export const features: Feature[] = [{ unit: `pinned plugins of ${filesEach} files`, usual: 1, measure }];
