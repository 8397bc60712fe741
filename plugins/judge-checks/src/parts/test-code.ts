import { basename } from "node:path/posix";
import { isOwnCode } from "../paths.js";

/** How a file declares a test, in each common runner. */
const declarations = [
  /(from|require\(|import)\s*["'](node:test|vitest|ava|tape?|uvu|bun:test|@jest\/globals|@playwright\/test)["']/,
  /^[ \t]*(describe|it|test)(\.\w+)?\(\s*["'`].*(=>|function|\{)/,
  /^(async )?def test_|^class (Test(?![a-z])\w*|\w+\([\w., ]*TestCase)\b([^\n]*\n){1,200}?[ \t]+(async )?def test(?!_func\b)/,
  /^[ \t]*(@(Test|ParameterizedTest)\b|\[(Fact|Theory|Test|TestMethod)\b)/,
  /^(TEST(_F|_P|_CASE)?|BOOST_AUTO_TEST_CASE)\(|^RSpec\.describe\b|^[ \t]*use (ExUnit\.Case|Test::More)\b|: XCTestCase\b/,
];
const declaration = new RegExp(declarations.map(({ source }) => source).join("|"), "m");

export const declaresTests = (text: string): boolean => declaration.test(text);

export const asserts = (text: string): boolean => /\bassert|\bexpect(\(|\.extend\()/.test(text);

/** Products also have a `test.js` or a `tests.py`, so the name alone tells nothing. */
export const isNamedAsTests = (path: string): boolean => isOwnCode(path) && /^tests?\.\w+$/.test(basename(path));

export const holdsTests = (path: string, text: string): boolean =>
  declaresTests(text) || (isNamedAsTests(path) && asserts(text));
