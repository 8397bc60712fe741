import { lstatSync } from "node:fs";
import { relative } from "node:path";
import type { Tool } from "@docket-agent/core";
import * as z from "zod";
import { pathAliases, toolArguments } from "./arguments.js";
import { failure } from "./failure.js";
import { FileProblem, readHead, requireRegular } from "./regular-file.js";
import { replaceFile, type WithFileLock } from "./replace-file.js";
import { type ReadState, readStateOf, seenAfterWrite } from "./seen.js";
import { sizeOf } from "./text.js";

const wholeFileOnly = "write_file only replaces the whole file. Use edit_file to change a part of it.";

const refusals: Partial<Record<ReadState, string>> = {
  stale: "it has changed since you read it, and that change would be lost. Read it again, or use edit_file.",
  part: "you have read only a part of it, and the rest would be lost. Use edit_file, or read the rest first.",
};

const headBytes = 8000;

/** A model sees no BOM and seldom writes a CR, and Excel, PowerShell and diffs all suffer when a file loses them. */
function inFormOf(head: string, content: string): { bytes: Buffer; kept: string } {
  const isScript = content.startsWith("#!");
  const hasBom = !isScript && head.startsWith("\uFEFF");
  const hasCrlf = !isScript && head.includes("\r\n") && !/(?<!\r)\n/.test(head) && !content.includes("\r");
  const text = hasCrlf ? content.replaceAll("\n", "\r\n") : content;
  const parts = [hasBom && "BOM", hasCrlf && "CRLF line ends"].filter(Boolean).join(" and ");
  return {
    bytes: Buffer.from(hasBom ? text.replace(/^\uFEFF?/, "\uFEFF") : text),
    kept: parts && `, and keeps its ${parts}`,
  };
}

const input = toolArguments(
  { path: z.string(), content: z.string() },
  {
    aliases: { ...pathAliases, contents: "content", text: "content", file_text: "content" },
    refused: { append: wholeFileOnly, mode: wholeFileOnly, offset: wholeFileOnly, start_line: wholeFileOnly },
  },
);

export const writeFile = (withFileLock: WithFileLock): Tool<z.infer<typeof input>> => ({
  name: "write_file",
  description: "Create a file and its folders, or replace all of its content.",
  input,
  access: ({ path }) => ({ type: "write", path }),
  run: ({ path, content }, { workspace, target, signal, seen }) =>
    withFileLock(target, async () => {
      signal.throwIfAborted();
      if (path.endsWith("/")) throw new FileProblem("names a folder. Write a file in it, and the folder is made.");
      const old = lstatSync(target, { throwIfNoEntry: false });
      if (old) requireRegular(old);
      const { bytes, kept } = inFormOf(old ? `${readHead(target, headBytes).bytes}` : "", content);
      if (old?.size === bytes.length && readHead(target, old.size).bytes.equals(bytes)) {
        return {
          text: `${path} already has this content${kept}.`,
          changed: [],
          seen: seenAfterWrite(target, "whole"),
        };
      }
      const refusal = old && refusals[readStateOf(target, seen)];
      if (refusal) throw new FileProblem(`was not replaced: ${refusal}`);
      await replaceFile(target, bytes, old);
      const text = `${old ? "Replaced" : "Created"} ${path} (${sizeOf(bytes.length)})${kept}.`;
      return { text, changed: [relative(workspace, target)], seen: seenAfterWrite(target, "whole") };
    }).catch((error) => failure(path, error)),
});
