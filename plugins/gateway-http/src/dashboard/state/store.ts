import { useLayoutEffect, useState } from "preact/hooks";

/** A value that outlives the components which show it. */
export interface Store<Value> {
  get(): Value;
  set(value: Value): void;
  /** A hook: the component is drawn again whenever the value changes. */
  use(): Value;
}

export function store<Value>(initial: Value): Store<Value> {
  let current = initial;
  const listeners = new Set<() => void>();
  return {
    get: () => current,
    set(value) {
      if (value === current) return;
      current = value;
      for (const listener of listeners) listener();
    },
    use() {
      const [, redraw] = useState({});
      const drawn = current;
      useLayoutEffect(() => {
        const listener = () => redraw({});
        listeners.add(listener);
        if (current !== drawn) listener();
        return () => void listeners.delete(listener);
      }, []);
      return drawn;
    },
  };
}

/** Follows something that the browser announces with an event. */
export function storeOf<Value>(event: string, read: () => Value): Store<Value> {
  const made = store(read());
  addEventListener(event, () => made.set(read()));
  return made;
}
