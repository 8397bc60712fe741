import type { FileChange } from "@docket-agent/core";
import { isData, isTest } from "@docket-agent/kit/test-paths";
import { useMemo, useRef } from "preact/hooks";
import { Toggle } from "../parts/basics.js";
import { ExactText, Name } from "../parts/exact-text.js";
import { count } from "../parts/format.js";
import { useWidth } from "../state/browser.js";
import { store } from "../state/store.js";
import type { Commented } from "./comments.js";
import { editOf, type FileDiff, filesOf, piecesOf } from "./parse.js";
import { Piece } from "./piece.js";

const linesPerPiece = 60;
const minSplitWidth = 800;

const wantsSplit = store(true);

const Counts = ({ added, removed }: Pick<FileChange, "added" | "removed">) =>
  added === null ? null : (
    <span class="counts">
      <span class="added">+{added}</span> <span class="removed">−{removed}</span>
    </span>
  );

const Label = ({ file, isOfTests }: { file: FileChange; isOfTests: boolean }) => (
  <>
    <Name is={file.path} /> {isOfTests && <span class="status amber">test</span>}{" "}
    {file.status !== "modified" && <span class="hint">{file.status}</span>} <Counts {...file} />
  </>
);

function FileBody({ file, isSplit, task }: { file: FileDiff; isSplit: boolean; task?: Commented | undefined }) {
  const pieces = useMemo(() => piecesOf(file.hunks, isSplit, linesPerPiece), [file, isSplit]);
  const isBinary = file.added === null && !file.unread && file.notes.length === 0;
  const notes = isBinary ? ["It is not text."] : file.notes;
  return (
    <>
      {notes.length > 0 && <p class="hint">{notes.join(" ")}</p>}
      {pieces.map((hunks, index) => (
        <Piece key={index} file={file} hunks={hunks} isSplit={isSplit} task={task} />
      ))}
      {file.unread && <ExactText text={file.unread} isDiff />}
    </>
  );
}

export interface Props {
  readonly patch: string;
  readonly files?: readonly FileChange[];
  /** Files that a judge found to be part of a check, whatever their names. */
  readonly tests?: readonly string[] | undefined;
  /** The task that takes comments on the lines. */
  readonly task?: Commented | undefined;
}

export function DiffViewer({ patch, files: listed, tests = [], task }: Props) {
  const files = useMemo(() => filesOf(patch, listed), [patch, listed]);
  const box = useRef<HTMLDivElement>(null);
  const hasRoom = useWidth(box) >= minSplitWidth;
  const isSplit = wantsSplit.use() && hasRoom;
  const isOfTests = ({ path }: FileChange) => tests.includes(path) || isTest(path) || isData(path);
  const sum = (key: "added" | "removed") => files.reduce((total, file) => total + (file[key] ?? 0), 0);
  const distinct = (some: readonly FileChange[]) => new Set(some.map(({ path }) => path)).size;
  const ofTests = distinct(files.filter(isOfTests));
  const goTo = (index: number) => {
    const file = box.current?.querySelectorAll(".file")[index];
    file?.scrollIntoView();
    file?.querySelector("summary")?.focus({ preventScroll: true });
  };
  return (
    <div class="viewer" ref={box}>
      <div class="row">
        <p class="grow hint">
          {count(distinct(files), "file")}
          {ofTests > 0 && `, ${ofTests} of tests`} <Counts added={sum("added")} removed={sum("removed")} />
          {task && " · A line’s number opens a comment."}
        </p>
        {hasRoom && (
          <Toggle
            label="Layout"
            of={[
              ["Side by side", true],
              ["One column", false],
            ]}
            value={isSplit}
            choose={wantsSplit.set}
          />
        )}
      </div>
      {files.length > 3 && (
        <details open={files.length <= 15}>
          <summary>Files</summary>
          <ul class="file-list">
            {files.map((file, index) => (
              <li key={index}>
                <button type="button" onClick={() => goTo(index)}>
                  <Label file={file} isOfTests={isOfTests(file)} />
                </button>
              </li>
            ))}
          </ul>
        </details>
      )}
      {files.map((file, index) => (
        <details key={`${index} ${file.path}`} class="file" open>
          <summary>
            <Label file={file} isOfTests={isOfTests(file)} />
          </summary>
          <FileBody file={file} isSplit={isSplit} task={task} />
        </details>
      ))}
    </div>
  );
}

export function EditViewer({ path, before, after }: { path: string; before: string; after: string }) {
  const file = useMemo(() => editOf(path, before, after), [path, before, after]);
  return (
    <div class="file edit">
      <FileBody file={file} isSplit={false} />
    </div>
  );
}
