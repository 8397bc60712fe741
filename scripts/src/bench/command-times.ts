import type { Arena } from "./arena.js";
import { median } from "./figures.js";
import { commandHome } from "./home.js";

/** How long the quick commands take beside a running host, each as a multiple of a bare Node's start. */
export async function commandTimes(arena: Arena, rounds: number): Promise<Record<"--help" | "list" | "show", number>> {
  const { node, docket, serve } = commandHome(arena, { dispatcher: { strategy: "sequential" } });
  docket("ledger", "create");
  const { stop } = await serve();
  try {
    const { id } = JSON.parse(docket("run", "Read the notes.", "--workspace", arena.workspace, "--json"));
    const commands = [() => node("-e", "0"), () => docket("--help"), () => docket("list"), () => docket("show", id)];
    const timed = (command: () => unknown) => {
      const started = performance.now();
      command();
      return performance.now() - started;
    };
    const all = Array.from({ length: rounds }, () => commands.map(timed));
    const ratio = (column: number) => median(all.map((row) => (row[column] ?? 0) / (row[0] ?? 0)));
    return { "--help": ratio(1), list: ratio(2), show: ratio(3) };
  } finally {
    await stop();
  }
}
