import type { CodedError } from "@docket-agent/core";

export const codeOf = (thrown: unknown): string | undefined => (thrown as Partial<CodedError> | undefined)?.code;

export const messageOf = (thrown: unknown): string => (thrown as Partial<Error> | undefined)?.message ?? String(thrown);
