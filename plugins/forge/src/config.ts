import type { ConfigFields } from "@docket-agent/core";
import * as z from "zod";

const notALogin = "must be one person's user name on the forge";
const login = z
  .string(notALogin)
  .trim()
  .toLowerCase()
  .overwrite((name) => name.replace(/^@/, ""))
  .regex(/^[\w.-]+(\[bot\])?$/, notALogin);

const path = z
  .string()
  .trim()
  .regex(/^[^*]*$/, "is taken as written, without wildcards; name the file or folder")
  .overwrite((given) => given.replace(/^\.?\/|\/+$/g, ""))
  .min(1);

const repository = (fields: ConfigFields) =>
  z
    .strictObject({
      url: fields.url,
      type: fields.word(["github", "gitea", "forgejo"]).optional(),
      api: fields.url.optional(),
      token: fields.apiKey.refine((token) => token !== "", "is empty"),
      people: z.array(login, "must be a list of user names, such as [ann, bob]").default([]),
      label: fields
        .text(50)
        .refine((label) => !label.includes(","), "must be one label, with no comma")
        .default("docket"),
      base: fields.text(200).optional(),
      ciPaths: z.array(path, "must be a list").default([]),
    })
    .transform((given, context) => {
      const { origin, hostname, pathname } = new URL(given.url);
      const fault = (key: string, message: string) => {
        context.addIssue({ code: "custom", path: [key], message });
        return z.NEVER;
      };
      const type = given.type ?? { "github.com": "github", "codeberg.org": "forgejo" }[hostname];
      if (!type) return fault("type", `must say what ${hostname} runs: github, gitea or forgejo`);
      // Gitea may be served under a path, and GitHub never is.
      const [, under = "", owner, name] = /^(.*)\/([\w.-]+)\/([\w.-]+?)(?:\.git)?\/*$/.exec(pathname) ?? [];
      if (!owner || !name || (type === "github" && under)) {
        return fault("url", `must be a repository's address, such as ${origin}/acme/shop`);
      }
      const usualApi = hostname === "github.com" ? "https://api.github.com" : `${origin}/api/v3`;
      const api = given.api?.replace(/\/+$/, "") ?? (type === "github" ? usualApi : `${origin}${under}/api/v1`);
      return { ...given, type, owner, name, api, url: `${origin}${under}/${owner}/${name}` };
    });

export const config = (fields: ConfigFields) =>
  z.strictObject({
    projects: z
      .record(z.string(), repository(fields))
      .default({})
      .refine((projects) => {
        const urls = Object.values(projects).map(({ url }) => String(url).toLowerCase());
        return new Set(urls).size === urls.length;
      }, "two projects have the same url; give each repository to one"),
    pollEvery: fields.duration.prefault("60s"),
    timeout: fields.duration.prefault("30s"),
  });

export type Config = z.infer<ReturnType<typeof config>>;
export type Repository = Config["projects"][string];
