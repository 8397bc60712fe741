import type { LargeValue } from "@docket-agent/core";
import { packBody, plainMark, unpackBody } from "./body.js";
import { recordHeaderBytes, recordOf, recordTypes } from "./record.js";

const bodyAt = recordHeaderBytes + 64;

/** The payload of a value's record in the log. */
export const valueText = ({ hash, json }: LargeValue): string => hash + plainMark + json;

export async function valueRecord({ hash, json }: LargeValue): Promise<Buffer> {
  const { mark, body } = await packBody(json);
  return recordOf(recordTypes.value, hash + mark, body);
}

export const valueHashOf = (record: Buffer): string => record.toString("latin1", recordHeaderBytes, bodyAt);
export const valueJsonOf = (record: Buffer): string => unpackBody(record, bodyAt);
