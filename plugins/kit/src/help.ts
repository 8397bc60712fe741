/** Whether the arguments of a plugin's command ask for its usage. */
export const asksForHelp = (args: readonly string[]): boolean =>
  args[0] === "help" || args.includes("--help") || args.includes("-h");
