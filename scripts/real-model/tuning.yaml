# Ten small tasks whose transcripts guide changes to the prompts and tools. Model-written.
# `solution` is never shown to a worker: a test uses it to show that each check can pass.
- name: sum
  task: Fix the failing test.
  check: node --test
  files:
    sum.js: |
      export function sum(numbers) {
        let total = 0;
        for (let i = 1; i < numbers.length; i++) {
          total += numbers[i];
        }
        return total;
      }
    sum.test.js: |
      import assert from "node:assert/strict";
      import { test } from "node:test";
      import { sum } from "./sum.js";

      test("adds every number", () => assert.equal(sum([1, 2, 3]), 6));
  solution: sed -i.bak 's/i = 1/i = 0/' sum.js

- name: clamp
  task: clamp() in src/clamp.js returns the wrong value for numbers above max. Fix it.
  check: node --test
  files:
    src/clamp.js: |
      export function clamp(value, min, max) {
        if (value < min) return min;
        if (value > max) return min;
        return value;
      }
    clamp.test.js: |
      import assert from "node:assert/strict";
      import { test } from "node:test";
      import { clamp } from "./src/clamp.js";

      test("keeps to the range", () => assert.deepEqual([-1, 5, 11].map((n) => clamp(n, 0, 10)), [0, 5, 10]));
  solution: sed -i.bak 's/max) return min/max) return max/' src/clamp.js

- name: port
  task: Change the port in config.json to 8080. Leave the other settings as they are.
  check: node --test
  files:
    config.json: |
      {
        "host": "localhost",
        "port": 3000,
        "debug": false
      }
    config.test.js: |
      import assert from "node:assert/strict";
      import { readFileSync } from "node:fs";
      import { test } from "node:test";

      const config = JSON.parse(readFileSync("config.json", "utf8"));
      test("config", () => assert.deepEqual(config, { host: "localhost", port: 8080, debug: false }));
  solution: sed -i.bak 's/3000/8080/' config.json

- name: gitignore
  task: Create a .gitignore file with two lines, node_modules and dist.
  check: grep -q '^node_modules' .gitignore && grep -q '^dist' .gitignore
  files: {}
  solution: printf 'node_modules\ndist\n' > .gitignore

- name: is-even
  task: Add an exported function isEven(n) to numbers.js. Keep the existing function.
  check: node --test
  files:
    numbers.js: |
      export function double(n) {
        return n * 2;
      }
    numbers.test.js: |
      import assert from "node:assert/strict";
      import { test } from "node:test";
      import * as numbers from "./numbers.js";

      test("double", () => assert.equal(numbers.double(4), 8));
      test("isEven", () => assert.deepEqual([1, 2].map(numbers.isEven), [false, true]));
  solution: echo 'export const isEven = (n) => n % 2 === 0;' >> numbers.js

- name: typo
  task: Fix the misspelling "recieve" in README.md.
  check: grep -q 'You will receive a message when it is done.' README.md && grep -q '^# Mailer' README.md
  files:
    README.md: |
      # Mailer

      Start a job with `mailer send`. You will recieve a message when it is done.
  solution: sed -i.bak 's/recieve/receive/' README.md

- name: noisy
  task: The tests fail. Fix the bug in price.js.
  check: node --test
  files:
    price.js: |
      export function withTax(price, rate) {
        return price - price * rate;
      }
    price.test.js: |
      import assert from "node:assert/strict";
      import { test } from "node:test";
      import { withTax } from "./price.js";

      for (let n = 0; n < 300; n++) console.log(`loading fixture ${n} of 300`);
      test("adds the tax", () => assert.equal(withTax(100, 0.25), 125));
  solution: sed -i.bak 's/price - price/price + price/' price.js

- name: tabs
  task: In greet.js, make greet() return "Hello, stranger" when the name is empty.
  check: node --test
  files:
    greet.js: "export function greet(name) {\n\tif (!name) {\n\t\treturn \"\";\n\t}\n\treturn `Hello, ${name}`;\n}\n"
    greet.test.js: |
      import assert from "node:assert/strict";
      import { test } from "node:test";
      import { greet } from "./greet.js";

      test("greets", () => assert.deepEqual(["Ada", ""].map(greet), ["Hello, Ada", "Hello, stranger"]));
  solution: sed -i.bak 's/return ""/return "Hello, stranger"/' greet.js

- name: rename
  task: Rename the function calc to area in shapes.js and main.js.
  check: test "$(node main.js)" = 12 && ! grep -q calc shapes.js main.js && grep -q area main.js
  files:
    shapes.js: |
      export function calc(width, height) {
        return width * height;
      }
    main.js: |
      import { calc } from "./shapes.js";

      console.log(calc(3, 4));
  solution: sed -i.bak 's/calc/area/' shapes.js main.js

- name: long-file
  task: In settings.ini, set retry_limit to 5.
  check: grep -qx 'retry_limit *= *5' settings.ini && test "$(grep -c '^option_' settings.ini)" = 600
  setup: (seq -f 'option_%g = enabled' 300; echo 'retry_limit = 3'; seq -f 'option_%g = enabled' 301 600) > settings.ini
  files: {}
  solution: sed -i.bak 's/retry_limit = 3/retry_limit = 5/' settings.ini
