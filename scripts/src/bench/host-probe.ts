// Loaded into a host under measurement, with --expose-gc. It does nothing until it is asked.
process.on("message", (collect) => {
  if (collect) for (const _ of [1, 2]) globalThis.gc?.();
  const { user, system } = process.cpuUsage();
  process.send?.({ ...process.memoryUsage(), cpuMs: (user + system) / 1000 });
});
process.channel?.unref();
