import { basename, dirname, join } from "node:path/posix";
import { isCheckScript, isData, isInstalled, isTest } from "@docket-agent/kit/test-paths";
import type { Files } from "../files.js";
import { parsedJson } from "../parts/settings-text.js";
import { asserts } from "../parts/test-code.js";
import { makefileNames, recipesOf } from "./makefile.js";
import { families, type Program, programNamed } from "./programs.js";
import { emptyReach, type Reach } from "./reach.js";
import { commandsIn } from "./words.js";

/** Where a command stands: its folder, and whether the operator wrote it or a file of the project did. */
interface Site {
  readonly folder: string;
  readonly isIndirect: boolean;
}

const isFlag = (word: string) => /^[-+]./.test(word);
const isAssignment = (word: string) => /^\w+=/.test(word);
const elsewhere = /^(\/(?!(dev|(usr\/(local\/)?)?bin|etc|proc)\/)|~|\$HOME|docker|podman|ssh$)/;
/** After one of these comes a file that is loaded into the runner. */
const loadsFile = /^(-r|--require|--import|--loader|-c|--config|--config-file|--rcfile|--project|--setup\w*)$/;
const testWord = /^((unit|self)?tests?|specs?|check|ci|verify|e2e|lint)([:_-]\S+)?$|:test$/;
/** A framework makes these for each project, and they only start its own commands. */
const launcher = /(^|\/)(manage\.py|artisan|ace|bin\/(rails|rake|console))$/;
const startsRunner = /\b(pytest|unittest|mocha|jest|vitest|node:test)\b|--test\b/;
const manyPackages = /^(-r|--recursive|--workspaces?|-ws?|--filter|-F|workspaces?)(=|$)/;

/** The value of the first of these options, and the other words. */
function takeOption(words: readonly string[], names: RegExp): [string | undefined, string[]] {
  const at = words.findIndex((word) => names.test(word));
  return at < 0 ? [undefined, [...words]] : [words[at + 1], words.toSpliced(at, 2)];
}

class Follower {
  readonly reach = emptyReach();
  readonly #followed = new Set<string>();
  readonly #written = new Set<string>();

  constructor(private readonly files: Files) {}

  async script(text: string, site: Site): Promise<void> {
    const key = `${site.folder}\0${text}`;
    if (this.#followed.has(key)) return;
    this.#followed.add(key);
    let { folder } = site;
    for (const { words, writes } of commandsIn(text)) {
      for (const path of writes) this.#written.add(join(folder, path));
      for (const word of words.flatMap((each) => each.split("="))) {
        this.reach.words.add(word);
        this.reach.named.add(join(folder, word.replace(/(::.*|\/+)$/, "")));
        this.reach.leavesWorkspace ||= elsewhere.test(word);
      }
      const [name, target = "~"] = words;
      if (name !== "cd" && name !== "pushd") await this.#command(words, { ...site, folder });
      else if (/^[/~-]|\$/.test(target)) this.#opaque();
      else folder = join(folder, target);
      // A subshell may have ended, so after `cd` a command may also stand where the script began.
      if (folder !== site.folder && text.includes("(")) await this.#command(words, site);
    }
    this.reach.builds ||= [...this.#written].some((path) => !path.endsWith("dev/null"));
  }

  #opaque(): void {
    Object.assign(this.reach, { isOpaque: true, runsTests: true, builds: true });
    for (const family of families) this.reach.families.add(family);
  }

  async #command(all: readonly string[], site: Site): Promise<void> {
    const start = all.findIndex((word) => !isAssignment(word));
    const [name, ...rest] = start < 0 ? [] : all.slice(start);
    if (name === undefined || name === "cd") return;
    this.reach.folders.add(site.folder);
    this.reach.asserts ||= site.isIndirect && /^(test|\[+|[ef]?grep|rg|jq|curl|diff|cmp|sha256sum)$/.test(name);
    const program = programNamed(basename(name));
    const path = join(site.folder, name);
    if (program?.does !== "inspect" && program?.does !== "compare") {
      this.reach.tools.add(basename(name).toLowerCase());
      this.reach.asksForTests ||= rest.some((word) => testWord.test(word));
    }
    const isOwn = name.includes("/") && !/^[/~$]/.test(name) && !isInstalled(path);
    if (program && (!isOwn || program.does === "build" || basename(dirname(path)) === "bin")) {
      if (isOwn && program.does === "build") this.reach.scripts.add(path);
      return this.#known(program, rest, site);
    }
    return isOwn ? this.#file(path, rest, site) : this.#opaque();
  }

  async #known(program: Program, words: readonly string[], site: Site): Promise<void> {
    const { reach } = this;
    if ("family" in program && program.family) reach.families.add(program.family);
    const operands = words.filter((word) => !isFlag(word));
    const paths = operands.map((word) => join(site.folder, word));
    if (["test", "lint", "interpret"].includes(program.does)) {
      const loaded = words.flatMap((word) => word.split("=")).filter((_, at, all) => loadsFile.test(all[at - 1] ?? ""));
      const before = await this.files.pathsBefore();
      for (const path of loaded.map((word) => join(site.folder, word))) if (before.has(path)) reach.scripts.add(path);
    }
    switch (program.does) {
      case "inspect":
        return;
      case "compare": {
        const kept = paths.filter((path) => !this.#written.has(path) && !/(^|\/)(-|\$.*)$/.test(path));
        for (const path of kept) if (kept.length === 1 || isData(path)) reach.expected.add(path);
        return;
      }
      case "wrap": {
        const isInner = (word: string) => !isFlag(word) && !/^(\d|(run|exec)$)/.test(word);
        const known = words.findIndex((word) => isInner(word) && programNamed(word) !== undefined);
        const at = known < 0 ? words.findIndex(isInner) : known;
        return at < 0 ? undefined : this.#command(words.slice(at), site);
      }
      case "interpret":
        return this.#interpreter(words, site);
      case "shell": {
        const [inline] = takeOption(words, /^-\w*c$/);
        if (inline !== undefined) return this.script(inline, site);
        if (words.includes("-n") || paths[0]?.endsWith("/activate")) return;
        return paths[0] && !/^[/~$]/.test(operands[0] ?? "")
          ? this.#file(paths[0], operands.slice(1), site, true)
          : this.#opaque();
      }
      case "package script":
        return this.#packageScript(words, site);
      case "make":
        return this.#make(words, site);
      case "tasks":
        reach.asksForTests = true;
        if (program.file) reach.scripts.add(join(site.folder, program.file));
        return this.#opaque();
      case "test":
        Object.assign(reach, { runsTests: true, asksForTests: true });
        for (const path of paths) if (/\.(md|rst|txt)$/.test(path)) reach.tests.add(path);
        return;
      case "lint":
        Object.assign(reach, { lints: true, builds: true });
        return;
      case "build":
        if (
          program.withoutTests.test(operands[0] ?? "") &&
          !operands.some((word) => /test|verify|package/.test(word))
        ) {
          Object.assign(reach, { lints: true, builds: true });
          reach.families.add("lint");
        } else reach.runsTests = true;
    }
  }

  async #interpreter(all: readonly string[], site: Site): Promise<void> {
    if (all.includes("--test")) return this.#known({ does: "test", family: "javascript" }, all, site);
    const [, words] = takeOption(all, /^(-r|--require|--import|--loader|-W|-X)$/);
    const at = words.findIndex((word) => !isFlag(word));
    const [flag = "", subject] = [words[at - 1], words[at]];
    if (subject === undefined) return this.#opaque();
    if (flag === "--check") return;
    if (flag === "-m" && (programNamed(subject) || isCheckScript(subject))) return this.#command(words.slice(at), site);
    if (/^(-[cepm]|--eval|--print)$/.test(flag)) {
      const isOwnCode = flag !== "-m" || (await this.#hasModule(subject, site));
      if (!isOwnCode || /\btests?\b/.test(`${subject} ${words[at + 1]}`) || startsRunner.test(subject))
        return this.#opaque();
      Object.assign(this.reach, { runsWork: true, builds: true });
      return;
    }
    const path = join(site.folder, subject);
    return /^[/~$]/.test(subject) || isInstalled(path) ? this.#opaque() : this.#file(path, words.slice(at + 1), site);
  }

  async #hasModule(name: string, { folder }: Site): Promise<boolean> {
    const path = join(folder, name.replaceAll(".", "/"));
    const before = await this.files.pathsBefore();
    return [`${path}.py`, `${path}/__main__.py`, `src/${path}/__main__.py`].some((each) => before.has(each));
  }

  /** A file of the project that is run. It is part of the check, or else it is the work. */
  async #file(path: string, words: readonly string[], site: Site, isForShell = false): Promise<void> {
    const { reach } = this;
    const text = await this.files.text("before", path);
    reach.builds = true;
    if (text === undefined) {
      // A link, or a test program that a build makes.
      const isLink = (await this.files.pathsBefore()).has(path);
      if (isLink) reach.scripts.add(path);
      const isBuilt =
        reach.lints || reach.families.has("make") || (isCheckScript(path) && !basename(path).includes("."));
      if (isLink || isBuilt) this.#opaque();
      return;
    }
    const isShell = isForShell || /^#!.*\b(ba|z|da)?sh\b/.test(text);
    const isHelper = site.isIndirect && (isShell || /(^|\/)(scripts?|tools|ci|build)[/.]/.test(path));
    if (isTest(path) || (!isShell && asserts(text))) reach.tests.add(path);
    else if (
      isHelper ||
      launcher.test(path) ||
      /^tests?(:|$)/.test(words[0] ?? "") ||
      isCheckScript(path) ||
      startsRunner.test(text) ||
      /\s(test|check)\s*$/m.test(text)
    ) {
      reach.scripts.add(path);
    } else {
      reach.runsWork = true;
      return;
    }
    if (isShell) await this.script(text, { ...site, isIndirect: true });
    else this.#opaque();
  }

  async #packageScript(all: readonly string[], site: Site): Promise<void> {
    this.reach.families.add("npm");
    if (all.some((word) => manyPackages.test(word))) return this.#opaque();
    const [prefix = ".", words] = takeOption(all, /^(--prefix|-C|--dir|--cwd)$/);
    const [first = "install", second = ""] = words.filter((word) => !isFlag(word));
    if (["exec", "x", "dlx"].includes(first)) return this.#known({ does: "wrap" }, words.slice(1), site);
    const isInstall = ["ci", "install", "i"].includes(first);
    const name = ["run", "run-script"].includes(first)
      ? second
      : first === "t"
        ? "test"
        : isInstall
          ? "install"
          : first;
    const before = await this.files.pathsBefore();
    let folder = join(site.folder, prefix);
    while (!before.has(join(folder, "package.json")) && dirname(folder) !== folder) folder = dirname(folder);
    const path = join(folder, "package.json");
    const scripts = Object(parsedJson(await this.files.text("before", path))?.scripts);
    const names = [`pre${name}`, name, `post${name}`, ...(isInstall ? ["prepare"] : [])];
    this.reach.packageScripts.set(path, new Set([...(this.reach.packageScripts.get(path) ?? []), ...names]));
    if (!scripts[name] && name !== "test" && programNamed(name)) return this.#command(words, site);
    for (const text of names.map((each) => scripts[each])) {
      if (typeof text !== "string") continue;
      // All that a test script does is to run this one file, so the file is the check.
      const [, only] = (name === "test" && /^node (\S+\.[cm]?[jt]s)$/.exec(text)) || [];
      if (only) this.reach.tests.add(join(folder, only));
      await this.script(text, { folder, isIndirect: true });
    }
  }

  async #make(all: readonly string[], site: Site): Promise<void> {
    const [within = ".", some] = takeOption(all, /^(-C|--directory)$/);
    const [named, words] = takeOption(some, /^(-f|--file)$/);
    const folder = join(site.folder, within);
    const before = await this.files.pathsBefore();
    const path = (named ? [named] : makefileNames).map((name) => join(folder, name)).find((each) => before.has(each));
    this.reach.families.add("make");
    this.reach.builds = true;
    if (!path) return;
    if (named) this.reach.scripts.add(path);
    const targets = words.filter((word) => !isFlag(word) && !isAssignment(word) && !/^\d+$/.test(word));
    const recipes = recipesOf((await this.files.text("before", path)) ?? "include ?", targets);
    if (!recipes || (recipes.length === 0 && targets.length === 0)) return this.#opaque();
    for (const recipe of recipes) await this.script(recipe, { folder, isIndirect: true });
  }
}

/** Follows a check through package.json scripts, Makefiles and shell scripts. */
export async function follow(command: string, files: Files): Promise<Reach> {
  const follower = new Follower(files);
  await follower.script(command, { folder: ".", isIndirect: false });
  return follower.reach;
}
