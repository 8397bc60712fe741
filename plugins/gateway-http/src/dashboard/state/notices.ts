import { store } from "./store.js";

/** What came of an order. */
export interface Notice {
  /** `lost`: no answer came, so the order may or may not have been carried out. */
  readonly kind: "done" | "refused" | "lost";
  readonly text: string;
  readonly task?: { readonly id: string; readonly title: string } | undefined;
}

const maxNotices = 3;

export const notices = store<readonly Notice[]>([]);

/** A success gives way to the next notice. Anything else stays until it is dismissed, or the same order is given again. */
export function announce(notice: Notice): void {
  const stays = (each: Notice) =>
    each.kind !== "done" && !(each.task?.id === notice.task?.id && (each.kind === "lost" || each.text === notice.text));
  notices.set([...notices.get().filter(stays), notice].slice(-maxNotices));
}

export const dismiss = (isDismissed: (notice: Notice) => boolean): void =>
  notices.set(notices.get().filter((notice) => !isDismissed(notice)));
