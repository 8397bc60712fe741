import type { FindSecrets } from "@docket-agent/core";
import type { Git, GitOptions } from "../git.js";

/* A diff shows a secret masked, so the operator could not tell that a copy of `.env`, say, is about to enter their history. */

const asPatch = ["--patch", "--unified=0", "--find-renames", "--no-ext-diff", "--no-textconv", "--no-color"];

export interface Search {
  readonly git: Git;
  readonly options: GitOptions;
  readonly find: FindSecrets;
  /** A value that this commit has is in the user's history already. */
  readonly head: string;
}

/** The first secret that the patch of this git command adds, and where. */
export async function secretAddedBy([command = "", ...args]: readonly string[], { git, options, find, head }: Search) {
  const { text } = await git.run([command, ...asPatch, ...args], { ...options, maxBytes: 200e6 });
  for (const file of text.split(/^diff --git /m)) {
    for (const { name, value } of find((file.match(/^\+.*/gm) ?? []).join("\n"))) {
      const search = ["grep", "--quiet", "--no-textconv", "--fixed-strings", "-f", "-", head];
      const { failure } = await git.attempt(search, { ...options, input: value });
      if (failure) return { name, path: /^\+\+\+ "?b\/(.+?)"?\t?$/m.exec(file)?.[1] };
    }
  }
  return undefined;
}
