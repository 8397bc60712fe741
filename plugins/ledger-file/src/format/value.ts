import type { LargeValue } from "@docket-agent/core";
import { isDeflated, packedRecord, plainMark, unpackBody } from "./body.js";
import { recordHeaderBytes, recordTypes } from "./record.js";

const bodyAt = recordHeaderBytes + 64;

/** The payload of a value's record in the log. */
export const valueText = ({ hash, json }: LargeValue): string => hash + plainMark + json;

export const valueHashOf = (record: Buffer): string => record.toString("latin1", recordHeaderBytes, bodyAt);
export const valueJsonOf = (record: Buffer): string => unpackBody(record, bodyAt).toString();

/** A value's record as a file of values keeps it. */
export const packedValue = async (record: Buffer): Promise<Buffer> =>
  isDeflated(record, bodyAt)
    ? record
    : packedRecord(recordTypes.value, valueHashOf(record), unpackBody(record, bodyAt));
