// Times each feature at its usual size and at ten times that: main.js [TOPIC]...
import { readdirSync } from "node:fs";
import { machine } from "../figures.js";
import type { Feature } from "./feature.js";

const folder = new URL("topics/", import.meta.url);
const topics = readdirSync(folder).flatMap((name) => /^(.+)\.js$/.exec(name)?.[1] ?? []);
const chosen = process.argv.length > 2 ? process.argv.slice(2) : topics;
const unknown = chosen.find((topic) => !topics.includes(topic));
if (unknown !== undefined) {
  console.error(`There is no topic "${unknown}". Choose from: ${topics.join(", ")}`);
  process.exit(2);
}

const rounded = (value: number) => Number(value.toPrecision(value < 100 ? 2 : 3));
console.log(`${machine}. Models are scripted and answer at once.`);
for (const topic of chosen) {
  const { features }: { features: readonly Feature[] } = await import(new URL(`${topic}.js`, folder).href);
  for (const { unit, usual, measure } of features) {
    const [small, large] = [await measure(usual), await measure(10 * usual)];
    const row = ([what, ms]: [string, number]) => {
      const tenfold = large[what] ?? Number.NaN;
      return [what, { "usual, ms": rounded(ms), "tenfold, ms": rounded(tenfold), ratio: rounded(tenfold / ms) }];
    };
    console.log(`\n${topic}: ${usual} and ${10 * usual} ${unit}`);
    console.table(Object.fromEntries(Object.entries(small).map(row)));
  }
}
