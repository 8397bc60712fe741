/** A family of tools that read the same settings files. */
export const families = ["npm", "make", "javascript", "python", "rust", "go", "java", "other", "lint"] as const;
export type Family = (typeof families)[number];

export type Program =
  /** It looks at files or moves them about, and runs none. */
  | { readonly does: "inspect" }
  | { readonly does: "compare" }
  /** It runs the rest of its arguments, as `env` does. */
  | { readonly does: "wrap"; readonly family?: Family }
  | { readonly does: "interpret"; readonly family?: Family }
  | { readonly does: "shell" }
  | { readonly does: "package script" }
  | { readonly does: "make" }
  /** It runs tasks that cannot be followed. `file` is where it finds them, if that is not named for it. */
  | { readonly does: "tasks"; readonly file?: string }
  | { readonly does: "test"; readonly family: Family }
  /** It compiles, lints or formats. Tests are among the files that it inspects. */
  | { readonly does: "lint"; readonly family: Family }
  /** Its subcommand says whether it runs tests. */
  | { readonly does: "build"; readonly family: Family; readonly withoutTests: RegExp };

const table: readonly [string, Program][] = [
  [
    `test [ [[ : true false echo printf exit return cat grep egrep fgrep rg head tail wc ls stat find sort uniq cut tr sed
     awk jq tee seq sleep set unset export local readonly shift trap for case read pwd dirname basename mkdir mktemp rm
     cp mv ln touch chmod which type git curl wget nc date file du sha256sum md5sum wait kill`,
    { does: "inspect" },
  ],
  ["diff cmp comm", { does: "compare" }],
  ["env time timeout nice exec command xargs xvfb-run cross-env", { does: "wrap" }],
  ["npx bunx pnpx c8 nyc", { does: "wrap", family: "npm" }],
  ["uv uvx poetry pipenv pdm coverage", { does: "wrap", family: "python" }],
  ["bundle", { does: "wrap", family: "other" }],
  ["node tsx ts-node", { does: "interpret" }],
  ["python pypy", { does: "interpret", family: "python" }],
  ["ruby perl php", { does: "interpret" }],
  ["sh bash zsh dash . source", { does: "shell" }],
  ["npm pnpm yarn", { does: "package script" }],
  ["make gmake", { does: "make" }],
  ["rake just task gulp grunt mage tox nox pre-commit lefthook", { does: "tasks" }],
  ["invoke inv", { does: "tasks", file: "tasks.py" }],
  ["doit", { does: "tasks", file: "dodo.py" }],
  [
    "jest vitest mocha _mocha ava tap tape uvu jasmine karma playwright cypress cucumber-js",
    { does: "test", family: "javascript" },
  ],
  ["pytest py.test unittest doctest nose2 nosetests behave", { does: "test", family: "python" }],
  ["gotestsum ginkgo", { does: "test", family: "go" }],
  ["rspec cucumber phpunit pest ctest bats prove busted", { does: "test", family: "other" }],
  [
    `tsc vue-tsc eslint biome prettier oxlint standard xo stylelint markdownlint ruff mypy pyright flake8 pylint black isort
     compileall py_compile gofmt golangci-lint staticcheck rustfmt rustc shellcheck javac cc gcc g++ c++ clang clang++`,
    { does: "lint", family: "lint" },
  ],
  ["cargo", { does: "build", family: "rust", withoutTests: /^(build|check|clippy|fmt|doc|run)$/ }],
  ["go", { does: "build", family: "go", withoutTests: /^(build|vet|fmt|run|mod)$/ }],
  ["mvn mvnw", { does: "build", family: "java", withoutTests: /^(clean|compile|validate)$/ }],
  ["gradle gradlew", { does: "build", family: "java", withoutTests: /^(clean|assemble|classes)$/ }],
];

const programs = new Map(
  table.flatMap(([names, program]) => names.split(/\s+/).map((name) => [name, program] as const)),
);

/** Undefined for a program that might do anything. */
export const programNamed = (name: string): Program | undefined =>
  programs.get(name.replace(/^(python|pypy)[\d.]+$/, "$1").replace(/@[^/]*$/, ""));
