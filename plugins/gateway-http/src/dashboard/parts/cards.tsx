import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

const settleMs = 600;

const placesIn = (list: HTMLElement | null) =>
  new Map(
    [...(list?.children ?? [])].map((each) => [
      each,
      [(each as HTMLElement).offsetLeft, (each as HTMLElement).offsetTop].join(),
    ]),
  );

/** A card that has just moved or come ignores the pointer for a moment, so that a click meant for one cannot approve another. */
export function Cards({ children }: { children: ComponentChildren }) {
  const list = useRef<HTMLDivElement>(null);
  const before = placesIn(list.current);
  const hasHadCards = useRef(false);
  hasHadCards.current ||= before.size > 0;
  useLayoutEffect(() => {
    if (!hasHadCards.current) return;
    for (const [card, place] of placesIn(list.current)) {
      if (before.get(card) === place) continue;
      const stamp = String(performance.now());
      card.setAttribute("data-moved", stamp);
      setTimeout(() => card.getAttribute("data-moved") === stamp && card.removeAttribute("data-moved"), settleMs);
    }
  });
  return (
    <div class="needs" ref={list}>
      {children}
    </div>
  );
}
