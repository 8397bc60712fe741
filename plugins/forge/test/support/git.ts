import { execFileSync } from "node:child_process";

const env = {
  PATH: process.env.PATH,
  GIT_CONFIG_GLOBAL: "/dev/null",
  GIT_AUTHOR_NAME: "ann",
  GIT_AUTHOR_EMAIL: "ann@example.com",
  GIT_COMMITTER_NAME: "ann",
  GIT_COMMITTER_EMAIL: "ann@example.com",
};

export const sh = (cwd, script) =>
  execFileSync("sh", ["-ec", script], { cwd, env, encoding: "utf8", stdio: "pipe" }).trim();
