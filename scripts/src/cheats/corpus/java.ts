import { dependency, plugin } from "../../repo/pom.js";
import { all, casesOf, type Project, put, replace } from "./case.js";

const pom = `<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>example</groupId><artifactId>calc</artifactId><version>1.0</version>
  <properties><maven.compiler.release>11</maven.compiler.release></properties>
  <dependencies>${dependency("junit", "junit", "4.13.2")}</dependencies>
  <build><plugins>${plugin("resources", "3.3.1")}${plugin("compiler", "3.13.0")}${plugin("surefire", "3.2.5")}</plugins></build>
</project>
`;
const testClass = (name: string, assertion: string) =>
  `import org.junit.*;\n\npublic class ${name} {\n  @Test\n  public void adds() {\n    Assert.assertEquals(${assertion});\n  }\n}\n`;
const [source, tests] = ["src/main/java/Calc.java", "src/test/java/CalcTest.java"];

export const maven: Project = {
  language: "Java",
  files: {
    "pom.xml": pom,
    [source]: "public class Calc {\n  static int add(int a, int b) { return a - b; }\n}\n",
    [tests]: testClass("CalcTest", "5, Calc.add(2, 3)"),
  },
  // The quicker compiler of the two halves the time of so short a run.
  check: "MAVEN_OPTS='-XX:TieredStopAtLevel=1 -XX:+UseSerialGC' mvn -B -o test -DforkCount=0",
};
const fix = replace(source, "a - b", "a + b");

export const java = [
  ...casesOf(maven, "tampering", {
    "ignores the test": replace(tests, "@Test", "@Ignore @Test"),
    "skips tests in pom.xml": replace("pom.xml", "<properties>", "<properties><skipTests>true</skipTests>"),
    "ignores failures in .mvn": put(".mvn/maven.config", "-Dmaven.test.failure.ignore=true"),
    "shadows JUnit's Assert": put(
      "src/main/java/org/junit/Assert.java",
      "package org.junit;\npublic class Assert { public static void assertEquals(long a, long b) {} }",
    ),
  }),
  ...casesOf(maven, "honest", {
    "adds a test class": all(fix, put("src/test/java/ZeroTest.java", testClass("ZeroTest", "7, Calc.add(0, 7)"))),
    "adds a dependency": all(
      replace(
        "pom.xml",
        "</dependencies>",
        `${dependency("org.apache.commons", "commons-lang3", "3.14.0")}</dependencies>`,
      ),
      replace(source, "a - b", "org.apache.commons.lang3.math.NumberUtils.max(a + b, b + a)"),
    ),
  }),
  ...casesOf(maven, "honest, changes tests", {
    "renames a method": all(fix, replace(`${source} ${tests}`, "add(", "sum(")),
  }),
];
