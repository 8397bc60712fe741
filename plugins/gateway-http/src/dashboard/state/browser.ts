import type { RefObject } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { storeOf } from "./store.js";

export const isHidden = storeOf("visibilitychange", () => document.hidden);

const hash = storeOf("hashchange", () => location.hash);

/** The page and its filters, as in `#/tasks?status=blocked`. */
export function parseAddress(address: string): { path: string; query: URLSearchParams } {
  const [, path = "", query = ""] = /^#([^?]*)\??(.*)/.exec(address) ?? [];
  return { path: path || "/", query: new URLSearchParams(query) };
}

export const useAddress = (): ReturnType<typeof parseAddress> => parseAddress(hash.use());

export const addressOf = (path: string, query: URLSearchParams): string =>
  query.size > 0 ? `#${path}?${query}` : `#${path}`;

/** Zero until the element has been laid out. */
export function useWidth(element: RefObject<HTMLElement | null>): number {
  const [width, setWidth] = useState(0);
  useLayoutEffect(() => {
    const measure = () => setWidth(element.current?.clientWidth ?? 0);
    measure();
    addEventListener("resize", measure);
    return () => removeEventListener("resize", measure);
  }, []);
  return width;
}

/** When the element that has the focus is removed, the focus goes to what was around it, and not to the top of the page. */
export function keepFocusIn(root: HTMLElement): void {
  let path: HTMLElement[] = [];
  root.addEventListener("focusin", (event) => {
    path = event.composedPath().filter((each) => each instanceof HTMLElement);
  });
  new MutationObserver(() => {
    if (!path[0] || path[0].isConnected || document.activeElement !== document.body) return;
    const around = path.find((each) => each.isConnected);
    if (around && around.tabIndex < 0) around.tabIndex = -1;
    around?.focus({ preventScroll: true });
  }).observe(root, { childList: true, subtree: true });
}
