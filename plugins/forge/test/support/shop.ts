import { eventually, makeHome } from "@docket-agent/test-kit/home";
import { call, done } from "@docket-agent/test-kit/script";
import { expect } from "vitest";
import { sh } from "./git.js";
import { startGitHub, token } from "./github.js";

export const write = (path, content) => call("write_file", { path, content });

/** A checkout of a repository on the loopback GitHub. The worker gives the replies in `lines`, and then reports. */
export async function openShop({
  make = makeHome,
  repository = {},
  script = "",
  cast = {},
  timeout = "30s",
  gateway = { enabled: false },
} = {}) {
  const github = await startGitHub();
  const lines = [];
  const shop = { url: github.url, type: "github", token: "${FORGE_KEY}", people: ["@Ann"], ...repository };
  const forge = { projects: { shop }, pollEvery: "100ms", timeout };
  const config = { plugins: { forge, "gateway-http": gateway } };
  const home = await make({ worker: () => lines.shift() ?? done(), ...cast }, { config, env: { FORGE_KEY: token } });
  const written = JSON.parse(home.read("../home/docket.yaml"));
  home.configure({ ...written, projects: { shop: { path: home.workspace } } });
  const inCheckout = (more) => sh(home.workspace, more);
  inCheckout(`git init -qb main; echo .env > .gitignore; git add .; git commit -qm First
    git push -q ${github.folder} main; ${script}`);

  const polls = () => github.requests.filter(({ line }) => line === "GET /issues").length;
  return {
    ...home,
    github,
    lines,
    sh: inCheckout,
    async serve() {
      const host = await home.open();
      await host.serve();
      const order = async (name, input) => (await host.operator.callService({ id: "forge", name, input })).result;
      return { ...host, order, tasks: async () => (await host.operator.list({})).tasks };
    },
    /** Waits until everything that is on the forge now has been looked at. A poll may ask for two pages. */
    async polled() {
      const before = polls();
      await eventually(() => expect(polls()).toBeGreaterThan(before + 5));
    },
    onePull: () =>
      eventually(() => {
        expect(github.pulls()).toHaveLength(1);
        return github.pulls()[0];
      }),
    /** Waits for Docket to have made exactly this many comments. */
    notes: (thread, count) =>
      eventually(() => {
        const own = thread.comments.filter(({ user }) => user.login === "Bot");
        expect(own).toHaveLength(count);
        return own.map(({ body }) => body);
      }),
  };
}
