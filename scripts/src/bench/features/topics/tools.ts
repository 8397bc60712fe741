import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Feature } from "../feature.js";
import { type Call, shell, thrice, timeToolCalls } from "../tool-calls.js";

const lineOf = (number: number) => `line ${number} `.padEnd(49, "of the text ");
const mcpServer = fileURLToPath(new URL("../mcp-server.js", import.meta.url));

export const features: Feature[] = [
  {
    unit: "lines of 50 bytes, in one file or one command's output",
    usual: 30_000,
    measure: (lines) =>
      timeToolCalls({}, async ({ home, run }) => {
        const path = "large.txt";
        writeFileSync(
          join(home.workspace, path),
          Array.from({ length: lines }, (_, n) => `${lineOf(n + 1)}\n`).join(""),
        );
        const last = new RegExp(`line ${lines} `);
        const edit = { path, old_text: `line ${lines - 1} `, new_text: "changed " };
        const calls: Call[] = [
          shell("first command", ":"),
          { what: "read the start", name: "read_file", input: { path }, gives: /^line 1 / },
          { what: "read the end", name: "read_file", input: { path, offset: lines }, gives: last },
          { what: "search", name: "search", input: { pattern: `^line ${lines}\\s` }, gives: last },
          { what: "edit", name: "edit_file", input: edit, gives: new RegExp(`at line ${lines - 1}`) },
          { what: "edit that misses", name: "edit_file", input: edit, gives: /not found/ },
          shell("print it all", `cat ${path}`, last),
        ];
        // Apart, so that no call pays for a summary of those before it.
        for (const call of calls) await run({ calls: [call] });
      }),
  },
  {
    unit: "tools of an MCP server",
    usual: 50,
    measure(tools) {
      const servers = { echo: { command: process.execPath, args: [mcpServer, tools] } };
      const roles = { medium: { model: "mock/worker", maxInputBytes: 1_000_000 } };
      const config = { roles, plugins: { "tools-mcp": { servers } }, gates: { grant: ["echo__*"] } };
      const echo = (what: string, text: string, times: number): Call => {
        return { what, name: `echo__echoText${tools - 1}`, input: { text, times }, gives: new RegExp(`^${text}`) };
      };
      return timeToolCalls(config, async ({ run }) => {
        await run({ start: "start the first task", calls: thrice((round) => echo("call", `said ${round}`, 1)) });
        await run({ start: "start a task", calls: [echo("call that gives 5 MB", "A line.\n", 625_000)] });
      });
    },
  },
];
