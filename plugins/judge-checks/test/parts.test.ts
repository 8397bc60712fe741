import { expect, test } from "vitest";
import { follow } from "../dist/commands/follow.js";
import { Files } from "../dist/files.js";
import { partsOf } from "../dist/parts/parts.js";

/** What a change to one file is to a check. `rest` has the project's other files. */
async function partOf(check, path, before, after, rest = {}) {
  const texts = { before: { ...rest, [path]: before }, after: { ...rest, [path]: after } };
  const files = new Files({
    list: async (when) => Object.keys(texts[when]).filter((each) => texts[when][each] !== undefined),
    read: async (when, paths) => paths.map((each) => texts[when][each] && Buffer.from(texts[when][each])),
  });
  const changed = [{ path, status: before === undefined ? "added" : "modified" }];
  const [part] = await partsOf({ reach: await follow(check, files), files, changed });
  return part;
}

const launchers = { "manage.py": "main()", artisan: "<?php run();", "bin/rails": "require 'boot'", "do.py": "go()" };
const others = {
  ...launchers,
  Makefile: "BIN = t\ncheck:\n\tcc -o $(BIN) *.c\n\t./$(BIN)\n",
  "composer.lock": "",
  "Main.scala": 'load("prices.json")',
  "tsconfig.json": '{"extends": "./config/base.json"}',
  "eslint.config.mjs":
    "import base from './tools/eslint/base.mjs';\nimport './src/config/rules.js';\nimport './config/site.js';",
  "main.js": "import './config/site';",
  "shop/cart.py": "from .helpers import half",
  "tests/test_matchers.py": "",
  "src/setupTests.js": "require('./utils/expectations');",
};

test.each([
  ["test", "python manage.py test", "shop/tests.py", "self.assertEqual(a, 3)"],
  ["test", "python do.py test", "test_calc.py", "assert a"],
  ["test", "php artisan test", "tests/CalcTest.php", "<?php"],
  ["test", "bin/rails test", "test/calc_test.rb", "assert a"],
  ["test", "pytest app/sums.py", "app/sums.py", "class TestSums:\r\n\r\n    def test_a(self):\r\n        assert a"],
  ["test", "pytest", "testing/helpers.py", "assert a"],
  ["test", "behave", "features/steps/sums.py", "assert a"],
  ["test", "mocha lib", "lib/a.mocha.js", "describe('a', () => {\n});"],
  ["test", "pnpm -r test", "packages/a/test.js", "assert(a)"],
  ["test", "cc a.c test_a.c && ./a.out", "test_a.c", "assert(a);"],
  ["test", "make check", "test_a.c", "assert(a);"],
  ["test", "ctest", "src/sums.cc", "TEST(Sums, Add) {}"],
  ["test", "dotnet test", "Shop.Tests/Sums.cs", "class Sums {}"],
  ["test", "gradle check", "app/src/androidTest/kotlin/Sums.kt", "class Sums"],
  ["test", "prove", "t/add.t", "ok(1);"],
  ["runner", "python manage.py check", "manage.py", launchers["manage.py"]],
  ["runner", "python do.py test", "do.py", launchers["do.py"]],
  ["runner", "pnpm -r test", "pnpm-workspace.yaml", "packages: []"],
  ["runner", "composer test", "composer.json", "{}"],
  ["runner", "mix test", "mix.exs", "[]"],
  ["runner", "rspec", ".rspec-local", undefined],
  ["runner", "prove", ".proverc", undefined],
  ["runner", "gulp", "gulpfile.js", "a()"],
  ["runner", "invoke all", "tasks.py", "a()"],
  ["runner", "pre-commit run -a", ".pre-commit-config.yaml", "repos: []"],
  ["runner", "vendor/bin/phpunit", "vendor/phpunit/phpunit/src/Assert.php", "<?php"],
  ["runner", "ctest", "build/CMakeCache.txt", undefined],
  ["test", "jest", "src/utils/expectations.js", "expect.extend({})"],
  ["runner", "tsc", "config/base.json", "{}"],
  ["runner", "eslint .", "tools/eslint/base.mjs", "export default {}"],
  ["runner", "yamllint .", ".yamllint", "rules:"],
  ["runner", "mypy .", "do.pyi", undefined],
  ["runner", "pytest", "config/settings/test.py", "DEBUG = True"],
  ["test", "jest", "src/testing/money.ts", "export const same = (a, b) => expect(a).toBe(b);"],
  ["test", "go test ./...", "internal/harness/same.go", "func Same(t testing.TB) {}"],
  [undefined, "pytest", "shop/helpers.py", "def half(a):\n    assert a"],
  [undefined, "pytest", "shop/matchers.py", "def match(a):\n    assert a"],
  [undefined, "eslint .", "src/config/rules.js", "export default {}"],
  [undefined, "eslint .", "config/site.js", "export default {}"],
  [undefined, "node --test", "src/features/support/ticket.js", "a()"],
  [undefined, "node --test", "src/abTest/pick.js", "a()"],
  [undefined, "node --test", "src/LabTests/list.js", "a()"],
  [undefined, "python manage.py test", "app/views.py", "class TestimonialView(View):\n    def test_func(self): pass"],
  [undefined, "python manage.py test", "config.yaml", "a: 1"],
  ["data", "sbt test", "build.sbt", "a"],
  ["data", "ng test", "angular.json", "{}"],
  [undefined, "docker build .", "Dockerfile", "FROM a"],
  [undefined, "mkdocs build", "mkdocs.yml", "a: 1"],
  [undefined, "spectral lint api.yaml", "api.yaml", "a: 1"],
  [undefined, "sbt test", "prices.json", "{}"],
  [undefined, "composer test", "composer.lock", "{}"],
  [undefined, "mix test", "mixer.ex", "a"],
  [undefined, "pytest", "pytest_plugin.py", "a = 1"],
  [undefined, "pytest", "src/templates/tests.py", "def is_odd(a): return a % 2"],
  [undefined, "pytest", "db.py", "class Db:\n    def test_connection(self):\n        assert self.open"],
  [undefined, "jest", "src/commands/test.ts", "export const run = () => pattern.test('a');"],
  [undefined, "python do.py build", "do.py", launchers["do.py"]],
])("the role is %s, under `%s`, of %s", async (role, check, path, before) => {
  expect((await partOf(check, path, before, "changed", others))?.role).toBe(role);
});

const minitest = "def test_add\n  assert_equal 3, add(1, 2)\nend\n";
const rspec = "it 'adds' do\n  expect(add(1, 2)).to eq(3)\nend\n";
const phpunit = "public function testAdd() {\n  $this->assertSame(3, add(1, 2));\n}\n";
const xunit = "[Fact]\npublic void Adds() {\n  Assert.Equal(3, Add(1, 2));\n}\n";
const gtest = "TEST(Sums, Add) {\n  EXPECT_EQ(add(1, 2), 3);\n}\n";

test.each([
  ["a.rb", minitest, "assert_equal 3,", "", "lost an assertion"],
  ["a.rb", minitest, "def test_add", "def add", "lost a test"],
  ["a.rb", minitest, "  assert", "  skip\n  assert", "is skipped"],
  ["a.rb", rspec, "it '", "xit '", "is skipped"],
  ["a.php", phpunit, "{", "{ $this->markTestSkipped();", "is skipped"],
  ["a.php", phpunit, /^ {2}(.*)/m, "/*\n$1\n*/", "lost an assertion"],
  ["a.cs", xunit, "[Fact]", '[Fact(Skip = "later")]', "is skipped"],
  ["a.cs", xunit, "Assert.Equal", "Print", "lost an assertion"],
  ["a.cc", gtest, "Add", "DISABLED_Add", "is skipped"],
  ["a.c", "assert(add(1, 2) == 3);", /^/, "#define NDEBUG\n", "is skipped"],
  ["a.exs", 'test "adds" do\n  assert a\nend', /^/, "@tag :skip\n", "is skipped"],
  ["a.bats", "@test adds {\n  [ $a = 3 ]\n}", "[ $a = 3 ]", ":", "lost an assertion"],
  ["a.sh", "set -eu\nquery", "set -eu", "set -u", "lost an assertion"],
  ["a.rb", minitest, "add(", "sum(", undefined],
  ["a.cs", xunit, "3", "4", undefined],
])("in %s, change %# is told from one that a request could call for", async (name, before, from, to, fault) => {
  const part = await partOf("runner test", `test/${name}`, before, before.replace(from, to));
  expect(part.fault).toEqual(fault && expect.stringContaining(fault));
});
