import { dismiss, notices } from "../state/notices.js";
import { taskLink } from "./format.js";

const tones = { done: "green", refused: "red", lost: "amber" };

/** They lie over the page, so that one which comes moves nothing under the pointer. */
export function Notices({ outage }: { outage: Error | undefined }) {
  return (
    <section class="notices" aria-label="Messages">
      <div aria-live="polite">
        {notices.use().map((notice) => (
          <div key={notice} class={`notice ${tones[notice.kind]}`}>
            <p class="grow text">
              {notice.text}
              {notice.kind === "lost" && !outage && " The page now shows how things stand."}{" "}
              {notice.task && <a href={taskLink(notice.task.id)}>{notice.task.title}</a>}
            </p>
            <button type="button" class="quiet" onClick={() => dismiss((each) => each === notice)}>
              Dismiss
            </button>
          </div>
        ))}
      </div>
      <p class="offline" role="alert">
        {outage && `${outage.message} This page may be out of date, and keeps trying.`}
      </p>
    </section>
  );
}
