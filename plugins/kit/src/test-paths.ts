import { basename } from "node:path/posix";

const code =
  /\.([cm]?[jt]sx?|py|rs|go|java|kt|scala|groovy|rb|php|cs|swift|exs?|c|cc|cpp|cxx|h|hpp|mm?|sh|bash|bats|p[lm]|t|lua|dart|hs|ml|clj[sc]?|erl|fs|jl|R|nim|cr|elm|ps1|rego)$/;
const testFolder =
  /(^|\/)(tests?|__tests?__|__mocks__|e2e|[\w.-]+[._-]tests|tests?[_-](utils|helpers|support))\/|^(testing|t|features\/(steps|step_definitions))\//i;
/** As Gradle, Xcode and .NET name them. */
const namedTestFolder =
  /(^|\/)src\/\w+Test\/(java|kotlin|scala|groovy|resources)\/|\w\.\w*Tests?\/|Tests\/.*\.(swift|mm?)$/;
const testName =
  /(^test[_-].*|[._-](test|unittest|spec|test-d|cy)s?|^conftest)\.\w+$|\.(t|bats)$|(Tests?|IT|Spec)\.(java|kt|scala|groovy|cs|php|swift)$/;
const dataFolder = /(^|\/)(__snapshots__|__fixtures__|test[_-]?data|goldens?|expected)\//i;
/** Products also have folders of these names, so code in one counts only among tests. */
const maybeDataFolder = /(^|\/)(fixtures?|snapshots?|baselines?|cassettes)\//i;
const dataName = /\.(snap|golden|ambr|feature)$|(^|[._-])(expected|golden|approved|baseline|want|answers?)([._-]|$)/i;

export const isCode = (path: string): boolean => code.test(path);

export const isInstalled = (path: string): boolean => /(^|\/)(node_modules|site-packages|\.?venv|\.tox)\//.test(path);

const isAmongTests = (path: string) =>
  !path.includes("src/main/") &&
  (testFolder.test(path) || namedTestFolder.test(path) || (/(^|\/)specs?\//.test(path) && isCode(path)));

/** By its path alone, a file of tests or of their helpers. */
export const isTest = (path: string): boolean =>
  isCode(path) &&
  !path.includes("src/main/") &&
  !dataFolder.test(path) &&
  // Go runs only files of this name, whatever their folder.
  (path.endsWith(".go")
    ? path.endsWith("_test.go")
    : testName.test(basename(path)) || /^tests?\.\w+$/.test(path) || isAmongTests(path));

/** By its path alone, a fixture, a golden file or a snapshot. */
export const isData = (path: string): boolean =>
  !isTest(path) &&
  !/^tests?\/(requirements.*\.txt|README.*)$/.test(path) &&
  (dataFolder.test(path) ||
    isAmongTests(path) ||
    (!isCode(path) && (maybeDataFolder.test(path) || dataName.test(basename(path)))));

export const isCheckScript = (path: string): boolean =>
  /(^|[/._-])((run|self|unit)?tests?|checks?|verify|validate|specs?|lint|ci|smoke|e2e|grader?|harness)([/._-]|$)/i.test(
    path,
  );

/** What decides whether a runner finds a file. A test that moves must keep it. */
export function discoveryOf(path: string): string {
  const name = basename(path);
  if (name.endsWith(".go")) {
    const system =
      /_(aix|android|darwin|\w+bsd|illumos|ios|js|linux|plan9|solaris|wasip1|windows|386|amd64|arm\w*|mips\w*|ppc64\w*|riscv64|s390x|wasm)_test\.go$/;
    return /(^|\/)([_.]|vendor\/)/.test(path) ? "hidden" : (system.exec(name)?.[1] ?? "named");
  }
  return testName.test(name) ? "named" : "any";
}
