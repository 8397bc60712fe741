import { eventually, makeHome } from "@docket-agent/test-kit/home";
import { silence } from "@docket-agent/test-kit/script";
import { expect, test } from "vitest";
import { Runner } from "../dist/runner.js";

test("a followed task that is erased does not stop the others", async () => {
  const home = await makeHome({ worker: () => silence });
  const { operator } = await home.open();
  const said = [];
  let looks = 0;
  const status = () => {
    looks++;
    return operator.status();
  };
  const runner = new Runner({
    withWorkers: (hold) => hold({ ...operator, status }, new Promise(() => {})),
    say: (line) => said.push(line),
    command: (line) => line,
  });
  const tasks = ["Wait.", "Wait too."].map((task) => ({ task, workspace: home.workspace }));
  const [erased, other] = await operator.submit({ tasks });
  await runner.use(async () => {
    for (const task of [erased, other]) await runner.follow(operator, task);
    await operator.cancel({ id: erased.id });
    await operator.callService({ id: "retention", name: "erase", input: { id: erased.id } });
  });

  await eventually(() => expect(looks).toBeGreaterThan(0));
  await runner.close();
  expect(said).toEqual([expect.stringContaining(`Unfinished: ${other.id}.`)]);
});
