import type { ComponentChildren } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import {
  type ChangeData,
  Decoration,
  Diff,
  type GutterOptions,
  getChangeKey,
  Hunk,
  type HunkData,
  type TokenNode,
} from "react-diff-view";
import { inSight } from "../parts/exact-text.js";
import { tokensOf } from "./colors.js";
import { CommentBox, type Commented, isSameLine, type Line, placeOf, useComments } from "./comments.js";
import type { FileDiff } from "./parse.js";

export interface PieceProps {
  readonly file: FileDiff;
  readonly hunks: HunkData[];
  readonly isSplit: boolean;
  /** The task that takes comments on these lines. */
  readonly task?: Commented | undefined;
}

const lineOf = (path: string, change: ChangeData): Line => ({
  path,
  number: change.type === "normal" ? change.newLineNumber : change.lineNumber,
  isRemoved: change.type === "delete",
  content: change.content.slice(0, 200),
});

/** Only the kind of token, since its other names, such as `table`, may be those of the page's own styles. */
const classOf = (names: string | string[] = []) => `token-${[names].flat()[1] ?? "plain"}`;

function renderToken(
  { type, value, children, className, properties }: TokenNode,
  _: unknown,
  index: number,
): ComponentChildren {
  const inside = value === undefined ? children?.map((each, at) => renderToken(each, _, at)) : inSight(value);
  if (type === "text") return inside;
  return (
    <span key={index} class={type === "edit" ? "diff-code-edit" : classOf(className ?? properties?.className)}>
      {inside}
    </span>
  );
}

/** Tab stops once in each piece, and the arrow keys go from line to line. */
function moveByArrows(event: KeyboardEvent) {
  const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!by) return;
  event.preventDefault();
  const from = event.currentTarget as HTMLElement;
  const all = [...(from.closest(".file")?.querySelectorAll<HTMLElement>(".diff-gutter button") ?? [])];
  all[all.indexOf(from) + by]?.focus();
}

function Lines({ file: { path, status }, hunks, isSplit, task }: PieceProps) {
  const comments = useComments(task);
  const latest = useRef(comments);
  latest.current = comments;
  const fixed = useMemo(() => {
    const renderGutter = ({ change, side, renderDefault }: GutterOptions) => {
      const line = lineOf(path, change);
      if (!task || side !== (line.isRemoved ? "old" : "new")) return renderDefault();
      const open = () => latest.current.all.some((each) => isSameLine(each, line)) || latest.current.write(line, "");
      const tabIndex = change === hunks[0]?.changes[0] ? 0 : -1;
      return (
        <button
          type="button"
          aria-label={`Comment on ${placeOf(line)}`}
          tabIndex={tabIndex}
          onClick={open}
          onKeyDown={moveByArrows}
        >
          {line.number}
        </button>
      );
    };
    return { tokens: tokensOf(hunks, path), renderGutter };
  }, [hunks, task?.id]);
  const own = comments.all.filter((comment) => comment.path === path);
  const widgets = (own.length > 0 ? hunks : []).flatMap(({ changes }) =>
    changes.flatMap((change) => {
      const comment = own.find((each) => isSameLine(each, lineOf(path, change)));
      return task && comment ? [[getChangeKey(change), <CommentBox key="box" task={task} comment={comment} />]] : [];
    }),
  );
  return (
    <Diff
      diffType={({ added: "add", deleted: "delete", modified: "modify" } as const)[status]}
      viewType={isSplit ? "split" : "unified"}
      hunks={hunks}
      widgets={Object.fromEntries(widgets)}
      renderToken={renderToken}
      optimizeSelection
      {...fixed}
    >
      {() =>
        hunks.flatMap((hunk, index) => [
          ...(hunk.content && (hunk.oldStart > 1 || hunk.newStart > 1)
            ? [<Decoration key={`above ${index}`}>{hunk.content}</Decoration>]
            : []),
          <Hunk key={index} hunk={hunk} />,
        ])
      }
    </Diff>
  );
}

const signs = { insert: "+", delete: "-", normal: " " };

/** Until it nears the screen it is plain text, which costs little and which the browser can still search. */
export function Piece(props: PieceProps) {
  const plain = useRef<HTMLPreElement>(null);
  const [isNear, setNear] = useState(false);
  useLayoutEffect(() => {
    const look = (entries: IntersectionObserverEntry[]) => entries.some((each) => each.isIntersecting) && setNear(true);
    const observer = new IntersectionObserver(look, { rootMargin: "500px" });
    if (plain.current) observer.observe(plain.current);
    return () => observer.disconnect();
  }, [isNear]);
  if (isNear) return <Lines {...props} />;
  const lines = props.hunks.flatMap(({ changes }) => changes.map(({ type, content }) => signs[type] + content));
  return (
    <pre ref={plain} class="unpainted" style={{ containIntrinsicHeight: `auto ${lines.length}lh` }}>
      {lines.join("\n")}
    </pre>
  );
}
