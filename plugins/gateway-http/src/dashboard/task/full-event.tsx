import type { TaskEvent } from "@docket-agent/core";
import type { ComponentChildren } from "preact";
import { Awaited } from "../parts/basics.js";
import { useFetched } from "../state/queries.js";

interface Props {
  readonly task: string;
  readonly number: number;
  /** Gets the event without its images, which are drawn after it. */
  children(event: TaskEvent): ComponentChildren;
}

/** Fetches one event with its tool output, which the page does not keep. */
export function FullEvent({ task, number, children }: Props) {
  const answer = useFetched<{ events: [TaskEvent] }>(`tasks/${task}/events?from=${number - 1}&limit=1`);
  const found = answer.value?.events[0];
  if (!found) return <Awaited answer={answer} />;
  const images = (found.type === "tool_returned" && found.images) || [];
  return (
    <>
      {children({ ...found, ...(images.length > 0 && { images: undefined }) })}
      {images.map(({ mediaType, data }, index) => (
        <img
          key={index}
          class="result"
          src={`data:${mediaType};base64,${data}`}
          alt={`Result ${index + 1} of the call`}
        />
      ))}
    </>
  );
}
