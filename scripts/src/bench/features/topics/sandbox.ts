import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Feature } from "../feature.js";
import { shell, thrice, timeToolCalls } from "../tool-calls.js";

export const features: Feature[] = [
  {
    unit: "files in the workspace's one folder",
    usual: 100,
    measure: (files) =>
      timeToolCalls({}, async ({ home: { workspace }, run }) => {
        for (let file = 1; file < files; file++) writeFileSync(join(workspace, `f${file}`), "");
        const append = (what: string) => thrice((round) => shell(what, `echo ${round} >> f1`));
        await run({ calls: [shell("first command", ":"), ...append("command")] });
        const outside = append("outside the sandbox").map((call) => {
          return { ...call, input: { ...call.input, outsideSandbox: true } };
        });
        await run({ fields: { allowOutside: [1, 2, 3].map((round) => `echo ${round} >> f1`) }, calls: outside });
        await run({ fields: { network: ["127.0.0.1:50000"] }, calls: append("with a host granted") });
        await run({ writes: ["f1"], calls: append("with one file declared") });
        if (readFileSync(join(workspace, "f1"), "utf8") !== "1\n2\n3\n".repeat(4)) throw new Error("A write was lost.");
      }),
  },
];
