import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { timed } from "../../figures.js";
import type { Feature } from "../feature.js";
import { type Call, thrice, timeToolCalls } from "../tool-calls.js";

const word = (number: number) => (((number * 2_654_435_761) % 5003) + 50_000).toString(36);
const skill = (what: string, input: object, gives: RegExp): Call => ({ what, name: "skill", input, gives });
const search = (what: string, index: number) =>
  skill(what, { search: `only${index}x topic` }, new RegExp(`^- skill-${index}:`));

export const features: Feature[] = [
  {
    unit: "skills, with 200-byte descriptions and 5 kB bodies",
    usual: 200,
    measure: (skills) =>
      timeToolCalls({}, async ({ home, figures, run }) => {
        await run({ calls: [{ what: "first call", name: "skill", input: {}, gives: /No skills/ }] });
        for (let index = 0; index < skills; index++) {
          const words = Array.from({ length: 38 }, (_, at) => word(index * 40 + at)).join(" ");
          const folder = join(home.home, "skills", `skill-${index}`);
          mkdirSync(folder, { recursive: true });
          const header = `---\nname: skill-${index}\ndescription: only${index}x ${words}\n---\n`;
          writeFileSync(join(folder, "SKILL.md"), header + "A line of instructions.\n".repeat(200));
        }
        figures["list (CLI)"] = await timed(async () => {
          const listed = JSON.parse(await home.command("skills", "list", "--json"));
          if (listed.length !== skills) throw new Error(`${listed.length} skills are listed.`);
        });
        await run({
          start: "start a task",
          calls: [
            search("first search", 0),
            ...thrice((round) => search("search", round)),
            ...thrice((round) => skill("load", { name: `skill-${skills - round}` }, /A line of instructions/)),
          ],
        });
      }),
  },
];
