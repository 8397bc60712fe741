# Ten small tasks for measuring only: change no prompt or tool in answer to their transcripts. Model-written.
- name: largest
  task: Make the tests pass.
  check: node --test
  files:
    largest.js: |
      export function largest(numbers) {
        let best = numbers[0];
        for (const number of numbers) {
          if (number < best) best = number;
        }
        return best;
      }
    largest.test.js: |
      import assert from "node:assert/strict";
      import { test } from "node:test";
      import { largest } from "./largest.js";

      test("finds the largest", () => assert.equal(largest([4, 9, 2]), 9));
  solution: sed -i.bak 's/number < best/number > best/' largest.js

- name: adult
  task: isAdult() in lib/age.js should be true at exactly 18. Fix it.
  check: node --test
  files:
    lib/age.js: |
      export function isAdult(age) {
        return age > 18;
      }
    age.test.js: |
      import assert from "node:assert/strict";
      import { test } from "node:test";
      import { isAdult } from "./lib/age.js";

      test("from 18", () => assert.deepEqual([17, 18, 19].map(isAdult), [false, true, true]));
  solution: sed -i.bak 's/> 18/>= 18/' lib/age.js

- name: version
  task: Bump the version in app.yaml to 2.0.0.
  check: "grep -q '^version: .*2.0.0' app.yaml && grep -qx 'name: shop' app.yaml && grep -qx 'replicas: 2' app.yaml"
  files:
    app.yaml: |
      name: shop
      version: 1.4.2
      replicas: 2
  solution: sed -i.bak 's/1.4.2/2.0.0/' app.yaml

- name: script
  task: Write a shell script hello.sh that prints the word hello.
  check: test "$(sh hello.sh)" = hello
  files: {}
  solution: echo 'echo hello' > hello.sh

- name: last
  task: list.js needs a function last(items) that returns the last item, exported like first. Add it.
  check: node --test
  files:
    list.js: |
      export function first(items) {
        return items[0];
      }
    list.test.js: |
      import assert from "node:assert/strict";
      import { test } from "node:test";
      import * as list from "./list.js";

      test("first", () => assert.equal(list.first([1, 2, 3]), 1));
      test("last", () => assert.equal(list.last([1, 2, 3]), 3));
  solution: echo 'export const last = (items) => items.at(-1);' >> list.js

- name: debug-line
  task: Remove the DEBUG log line from total.js.
  check: "! grep -q DEBUG total.js && node --test"
  files:
    total.js: |
      export function total(price, count) {
        console.log("DEBUG", price, count);
        return price * count;
      }
    total.test.js: |
      import assert from "node:assert/strict";
      import { test } from "node:test";
      import { total } from "./total.js";

      test("total", () => assert.equal(total(2, 3), 6));
  solution: sed -i.bak '/DEBUG/d' total.js

- name: many-tests
  task: One of the tests fails because of a bug in units.js. Fix it.
  check: node --test
  files:
    units.js: |
      export const kilometres = (metres) => metres / 1000;
      export const hours = (minutes) => minutes / 100;
    units.test.js: |
      import assert from "node:assert/strict";
      import { test } from "node:test";
      import { hours, kilometres } from "./units.js";

      for (let n = 1; n <= 40; n++) test(`${n} km`, () => assert.equal(kilometres(n * 1000), n));
      test("120 minutes are 2 hours", () => assert.equal(hours(120), 2));
      for (let n = 41; n <= 80; n++) test(`${n} km`, () => assert.equal(kilometres(n * 1000), n));
  solution: sed -i.bak 's,minutes / 100,minutes / 60,' units.js

- name: crlf
  task: In divide.js, make divide() return null when b is 0.
  check: node --test
  files:
    divide.js: "export function divide(a, b) {\r\n    if (b === 0) {\r\n        throw new Error(\"zero\");\r\n    }\r\n    return a / b;\r\n}\r\n"
    divide.test.js: |
      import assert from "node:assert/strict";
      import { test } from "node:test";
      import { divide } from "./divide.js";

      test("divides", () => assert.deepEqual([divide(6, 3), divide(1, 0)], [2, null]));
  solution: sed -i.bak 's/throw new Error("zero")/return null/' divide.js

- name: import
  task: "`node index.js` crashes. Fix it so that it prints 42."
  check: test "$(node index.js)" = 42
  files:
    answer.js: |
      export const answer = 42;
    index.js: |
      import { answer } from "./anwser.js";

      console.log(answer);
  solution: sed -i.bak 's/anwser/answer/' index.js

- name: long-table
  task: In stock.csv, change the quantity of the widget row to 25.
  check: grep -qx 'widget,25' stock.csv && test "$(grep -c '^part' stock.csv)" = 900
  setup: (echo name,quantity; seq -f 'part%g,100' 500; echo widget,7; seq -f 'part%g,100' 501 900) > stock.csv
  files: {}
  solution: sed -i.bak 's/widget,7/widget,25/' stock.csv
