/**
 * Lets tasks that reach the same point together share one look at the disk. A look is kept only until the process next
 * waits for something. Code that does not wait can still change the disk in between, so this suits a prompt and no gate.
 * A look that throws is not kept.
 */
export function sharedLooks<Value>(): (key: string, look: () => Value) => Value {
  const taken = new Map<string, Value>();
  return (key, look) => {
    if (taken.has(key)) return taken.get(key) as Value;
    const value = look();
    if (taken.size === 0) process.nextTick(() => taken.clear());
    taken.set(key, value);
    return value;
  };
}
