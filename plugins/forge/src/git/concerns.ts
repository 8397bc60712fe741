import { firstFew } from "@docket-agent/kit/first-few";
import { count } from "@docket-agent/kit/layout";
import { isWithin } from "@docket-agent/kit/paths";
import { linesOf, type Outbound } from "./outbound.js";

/** Files and folders that a CI service reads or runs, from the repository's root. */
const usualCiPaths = `
  .github .gitea .forgejo .ci ci .circleci .buildkite .woodpecker .tekton .semaphore .teamcity .azure-pipelines .gitlab
  .builds .cirrus.star .drone.star .drone.jsonnet .gitmodules`
  .trim()
  .split(/\s+/);
const ciFile =
  /(^|\/)(jenkinsfile[^/]*|\.?(action|appveyor|azure-pipelines|bitbucket-pipelines|bitrise|build|buildkite|buildspec|cirrus|cloudbuild|codemagic|drone|gitlab-ci|pre-commit-config|readthedocs|travis|woodpecker)([.-][^/]*)?\.ya?ml)$/;
const maxNamed = 10;

/** Gitea takes its closing words from its settings, and these are its usual ones and GitHub's. */
const closing =
  /\b(?:(?:clos|resolv)e[sd]?|fix(?:e[sd])?|reopen(?:s|ed)?)\b:?\s*(\S*(?:[#!]|gh-|\/issues\/|\/pulls?\/)\d+)/gi;
const mention = /(?<![\w`])@[a-z\d]/i;

export interface Push {
  readonly commit: string;
  /** Commits that the forge has, with all before them. */
  readonly there: readonly string[];
  /** The task's base and the repository's other refs. Nothing that they hold is the task's work. */
  readonly others: readonly string[];
  /** The one issue that a commit may close. */
  readonly issue: number | undefined;
  /** What the operator wrote. A message may repeat a line of it, or the first words of one, whatever they say. */
  readonly ownTexts: readonly string[];
  readonly ciPaths: readonly string[];
  mask(text: string): string;
}

/** A link or a file in the place of a folder above a CI path changes that path too. */
export function isCiPath(given: string, more: readonly string[]): boolean {
  const path = given.toLowerCase();
  const overlaps = (own: string) => isWithin(path, own) || isWithin(own, path);
  return ciFile.test(path) || [...usualCiPaths, ...more].some((own) => overlaps(own.toLowerCase()));
}

/** What in the commits that a push would send needs the operator's approval. It never quotes a secret. */
export async function concernsOf(outbound: Outbound, push: Push): Promise<string[]> {
  const { commit, there, others, issue, ownTexts, ciPaths, mask } = push;
  const upTo = (known: readonly string[]) => `${[commit, ...known.map((id) => `^${id}`)].join("\n")}\n`;
  const listed = async (known: readonly string[]) => linesOf(await outbound.git(["rev-list", "--stdin"], upTo(known)));
  const concerns: string[] = [];
  const notOwn = (await listed(there)).length - (await listed([...there, ...others])).length;
  if (notOwn > 0) concerns.push(`It would publish ${count(notOwn, "commit")} of the checkout's that the base lacks.`);

  // A merge is compared with each of its parents.
  const log = ["log", "--stdin", "-m", "--root", "--no-renames"];
  const paths = await outbound.git([...log, "--format=", "--name-only", "-z"], upTo(there));
  const ci = [...new Set(paths.split("\0").filter((path) => path && isCiPath(path, ciPaths)))];
  if (ci.length > 0) {
    concerns.push(mask(`It changes CI files: ${firstFew(ci, maxNamed)}`));
  }

  const written = await outbound.git(["log", "--stdin", "--format=%B"], upTo([...there, ...others]));
  const ownLines = ownTexts.flatMap((text) => text.split("\n").map((line) => `${line.trim()} `));
  const isOwn = (line: string) => ownLines.some((own) => own.startsWith(`${line} `));
  const messages = linesOf(written)
    .filter((line) => !isOwn(line.trim()) && !isOwn(line.replace(/…$/, "")))
    .join("\n");
  if (mention.test(messages) || [...messages.matchAll(closing)].some(([, target]) => target !== `#${issue}`)) {
    concerns.push("A commit message mentions somebody, or would close another issue.");
  }

  const patch = await outbound.attempt([...log, "--format=raw", "--patch", "--text", "--unified=0"], upTo(there));
  if (patch.cut) return [...concerns, "It is too large to be searched for secrets."];
  if (patch.failure) throw outbound.failure("log", patch.failure);
  const holding = patch.text.split(/(?:^|\n)commit (?=[0-9a-f]{40})/).filter((each) => {
    // Removed lines, and the line that a hunk's header quotes, are in an earlier commit.
    const added = each.replace(/(?<=\n)(-|@@ )[^\n]*\n/g, "").replaceAll("\n+", "\n");
    return mask(added) !== added || /-----BEGIN [A-Z ]*PRIVATE KEY/.test(added);
  });
  const ids = [...new Set(holding.map((each) => each.slice(0, 12)))].slice(0, maxNamed);
  return ids.length > 0 ? [...concerns, `A known secret or a private key is in: ${ids.join(", ")}`] : concerns;
}
