import { isAbsolute } from "node:path";

/** The PATH for a program that the host runs in a workspace. A relative folder on it would find one that a worker wrote. */
export const hostPath = (): string => process.env.PATH?.split(":").filter(isAbsolute).join(":") || "/usr/bin:/bin";
