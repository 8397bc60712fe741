import type { CodedError } from "@docket-agent/core";
import { sliceWhole } from "@docket-agent/kit/text";

export const clipped = (text: string, maxLength: number): string =>
  text.length > maxLength ? `${sliceWhole(text, 0, maxLength - 1)}…` : text;

export const oneLine = (text: string, maxLength = 80): string => clipped(text.replace(/\s+/g, " ").trim(), maxLength);

export const codeOf = (thrown: unknown): string | undefined => (thrown as Partial<CodedError> | undefined)?.code;

export const messageOf = (thrown: unknown): string => (thrown as Partial<Error> | undefined)?.message ?? String(thrown);
