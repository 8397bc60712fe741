import { hash } from "node:crypto";
import type { JsonSchema, ToolResult } from "@docket-agent/core";
import type { CallToolResult, Tool as ServerTool } from "@modelcontextprotocol/client";

const maxNameLength = 64;
const maxDescriptionLength = 4000;

/**
 * `server__tool`, in the characters and length that every model API takes. A name that had to change, or that differs
 * from another only in case, ends in a digest, so that no rule for one tool covers another.
 */
export function toolName(server: string, tool: string, all: readonly string[]): string {
  const plain = `${server}__${tool}`;
  const safe = (name: string) => name.replace(/[^\w-]/g, "_");
  const isAlike = (other: string) => other !== tool && safe(other).toLowerCase() === safe(tool).toLowerCase();
  const keepsName = tool === safe(tool).toLowerCase() || !all.some(isAlike);
  if (keepsName && plain.length <= maxNameLength) return safe(plain);
  return `${safe(plain).slice(0, maxNameLength - 7)}_${hash("sha256", tool).slice(0, 6)}`;
}

export const descriptionOf = ({ description, title, name }: ServerTool): string =>
  (description || title || name).slice(0, maxDescriptionLength).replace(/[\ud800-\udbff]$/, "");

/** Some model servers refuse an object schema that has no `properties`. */
export const parametersOf = ({ inputSchema }: ServerTool) => ({ properties: {}, ...inputSchema }) as JsonSchema;

function textOf(part: CallToolResult["content"][number]): string {
  switch (part.type) {
    case "text":
      return part.text;
    case "image":
    case "audio":
      return `[${part.type}, ${part.mimeType}, ${Buffer.byteLength(part.data, "base64")} bytes: not shown]`;
    case "resource_link":
      return `[link: ${part.name}, ${part.uri}]`;
    case "resource":
      return "text" in part.resource ? part.resource.text : `[binary resource ${part.resource.uri}: not shown]`;
  }
}

/** A worker reads only text. */
export function resultOf({ content = [], structuredContent, isError }: CallToolResult): ToolResult {
  const parts = content.map(textOf);
  const hasText = content.some(({ type }) => type === "text");
  if (structuredContent !== undefined && !hasText) parts.push(JSON.stringify(structuredContent));
  return { text: parts.join("\n") || "[no output]", failed: isError === true };
}
