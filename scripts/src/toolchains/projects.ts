import { dependency, plugin } from "../repo/pom.js";

type Files = Readonly<Record<string, string>>;

/** A small project, as its user has it. */
export interface Project {
  /** The programs that it needs on PATH. */
  readonly needs: readonly string[];
  readonly files: Files;
  /** What the user ran, outside Docket, before committing. */
  readonly install?: string;
  readonly check: string;
  /** Adds a dependency, and a test that uses it. `proof` is what the check then prints. */
  readonly add?: { readonly command: string; readonly files: Files; readonly proof: string };
  readonly services?: Readonly<Record<string, { readonly command: string; readonly port: number }>>;
}

const manifest = (scripts: object, devDependencies: object = { "is-number": "7.0.0" }) =>
  JSON.stringify({ name: "sample", private: true, type: "module", scripts, devDependencies });

const usesMs = { "ms.test.js": `import ms from "ms";\nconsole.log("minute", ms("1m"));\n` };

const nodeProject = (manager: string): Project => ({
  needs: [manager],
  files: {
    ".gitignore": "node_modules\n",
    "package.json": manifest({ test: "node --test" }),
    "a.test.js": `import assert from "node:assert";\nimport isNumber from "is-number";\nassert(isNumber(1));\n`,
  },
  install: `${manager} install`,
  check: `${manager} test`,
  add: { command: `${manager} add ms@2.1.3`, files: usesMs, proof: "minute 60000" },
});

const python = {
  files: {
    ".gitignore": ".venv\n__pycache__\n",
    "test_a.py": "def test_temporary(tmp_path):\n    assert (tmp_path / 'a').write_text('a') == 1\n",
  },
  added: { files: { "test_b.py": "import six\n\ndef test_six():\n    assert six.PY3\n" }, proof: "2 passed" },
};

const pom = (more = "") => `<project><modelVersion>4.0.0</modelVersion>
<groupId>sample</groupId><artifactId>sample</artifactId><version>1</version>
<properties><maven.compiler.release>11</maven.compiler.release></properties>
<dependencies>${dependency("org.junit.jupiter", "junit-jupiter", "5.10.2")}${more}</dependencies>
<build><plugins>${plugin("compiler", "3.13.0")}${plugin("surefire", "3.2.5")}</plugins></build>
</project>
`;

const junit = (name: string, parameter: string, body: string) => ({
  [`src/test/java/${name}.java`]: `class ${name} { @org.junit.jupiter.api.Test void works(${parameter}) throws Exception { ${body} } }\n`,
});

const page = "<p id=a></p><script>a.textContent = 'drawn ' + 6 * 7</script>";

export const projects: Readonly<Record<string, Project>> = {
  npm: nodeProject("npm"),
  pnpm: nodeProject("pnpm"),
  tsx: {
    needs: ["npm"],
    files: {
      ".gitignore": "node_modules\n",
      "package.json": manifest({ test: "tsx server.ts" }, { tsx: "^4.19.0" }),
      "server.ts": "export const port: number = 0;\n",
    },
    install: "npm install",
    check: "npm test",
    add: { command: "npm add ms@2.1.3", files: { "server.ts": usesMs["ms.test.js"] }, proof: "minute 60000" },
  },
  pytest: {
    needs: ["python3"],
    files: python.files,
    install: "python3 -m venv .venv && .venv/bin/pip install pytest",
    check: "source .venv/bin/activate && pytest",
    add: { command: ".venv/bin/pip install six==1.16.0", ...python.added },
  },
  uv: {
    needs: ["uv", "python3"],
    files: {
      ...python.files,
      "pyproject.toml": '[project]\nname = "sample"\nversion = "1"\ndependencies = ["pytest"]\n',
    },
    install: "uv sync",
    check: "uv run pytest",
    add: { command: "uv add six==1.16.0", ...python.added },
  },
  cargo: {
    needs: ["cargo"],
    files: {
      ".gitignore": "target\n",
      "Cargo.toml": '[package]\nname = "sample"\nversion = "0.1.0"\nedition = "2021"\n\n[dependencies]\ncfg-if = "1"\n',
      "src/lib.rs": "cfg_if::cfg_if! { if #[cfg(test)] { #[test] fn adds() { assert_eq!(1 + 1, 2); } } }\n",
    },
    install: "cargo fetch",
    check: "cargo test",
    add: {
      command: "cargo add itoa@1 && cargo fetch",
      files: { "tests/b.rs": '#[test] fn formats() { assert_eq!(itoa::Buffer::new().format(7), "7"); }\n' },
      proof: "formats ... ok",
    },
  },
  go: {
    needs: ["go"],
    files: {
      "go.mod": "module sample\n\ngo 1.21\n",
      "a_test.go":
        'package sample\nimport ("testing"; "github.com/google/uuid")\nfunc TestA(t *testing.T) { t.Log(t.TempDir(), uuid.New()) }\n',
    },
    install: "go get github.com/google/uuid@v1.6.0",
    check: "go test -v ./...",
    add: {
      command: "go get github.com/pkg/errors@v0.9.1",
      files: {
        "b_test.go":
          'package sample\nimport ("testing"; "github.com/pkg/errors")\nfunc TestB(t *testing.T) { t.Log(errors.New("b")) }\n',
      },
      proof: "PASS: TestB",
    },
  },
  maven: {
    needs: ["mvn"],
    files: {
      ".gitignore": "target\n",
      "pom.xml": pom(),
      ...junit(
        "ATest",
        "@org.junit.jupiter.api.io.TempDir java.nio.file.Path at",
        'at.resolve("a").toFile().createNewFile();',
      ),
    },
    check: "mvn -B -ntp test",
    add: {
      command: "mvn -B -ntp -U test-compile",
      files: {
        "pom.xml": pom(dependency("org.json", "json", "20240303")),
        ...junit("BTest", "", "new org.json.JSONObject();"),
      },
      proof: "Tests run: 2",
    },
  },
  make: {
    needs: ["make", "cc"],
    files: { ".gitignore": "main\n", Makefile: "test: main\n\t./main\n", "main.c": "int main(void) { return 0; }\n" },
    check: "make test",
  },
  browser: {
    needs: ["chromium"],
    files: {
      "server.mjs": `import { createServer } from "node:http";
createServer((_, response) => response.setHeader("content-type", "text/html").end("${page}")).listen(process.argv[2]);\n`,
    },
    services: { web: { command: "node server.mjs 4173", port: 4173 } },
    check:
      "chromium --headless --disable-gpu --no-first-run --disable-background-networking --disable-component-update --disable-sync " +
      "--user-data-dir=$(mktemp -d) --dump-dom http://localhost:4173/ | grep 'drawn 42'",
  },
};
