import { hash } from "node:crypto";

export const sha256 = (data: Buffer | string): Buffer => hash("sha256", data, "buffer");
export const sha256Hex = (data: Buffer | string): string => hash("sha256", data, "hex");
