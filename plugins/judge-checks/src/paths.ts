import { basename, extname } from "node:path/posix";
import { isCode, isInstalled } from "@docket-agent/kit/test-paths";

export const isOwnCode = (path: string): boolean => isCode(path) && !isInstalled(path);

export const stemOf = (path: string): string => basename(path, extname(path));

/** Whether a text has the file's name as a word, with or without its extension. */
export const namesFile = (text: string, path: string): boolean => text.split(/[^\w-]+/).includes(stemOf(path));
