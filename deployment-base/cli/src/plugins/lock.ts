import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { codedError, failureOf } from "@docket-agent/core/errors";
import { writeWhole } from "@docket-agent/kit/write-whole";

/** Every command imports this file, so it loads no library. */

export interface Pin {
  readonly name: string;
  readonly version: string;
  readonly coreRange: string;
  /** A `packed` plugin came from a tarball or a folder, and its tarball is kept in the home. */
  readonly source: "registry" | "packed";
  /** Of the tarball, as npm writes it. */
  readonly integrity: string;
  /** Of the installed files, those of its dependencies included. */
  readonly contentHash: string;
  /** `id@version`, or the id alone where the plugin could not be set up without its config. */
  readonly strategies: readonly string[];
  readonly ledgerStores: readonly string[];
  /** npm's own lock of the plugin and its dependencies. */
  readonly packages: Readonly<Record<string, { readonly optional?: boolean }>>;
}

const format = 1;

/** What npm allows in a new package's name. No such name can leave a folder or be read as a command-line option. */
export const packageName = /^(@[a-z0-9][\w.-]*\/)?[a-z0-9][\w.-]*$/;

export const lockFile = (home: string): string => join(home, "docket.lock.json");

const fileName = ({ name, version }: Pin, digest: string, encoding: "hex" | "base64") =>
  `${name.replace("/", "+")}-${version}-${Buffer.from(digest.replace(/^sha\d+-/, ""), encoding).toString("hex", 0, 6)}`;

/** The npm project that holds one pin. Its name follows its content, so a new pin never overwrites the old one. */
export const projectOf = (home: string, pin: Pin): string =>
  join(home, "plugins", "installed", fileName(pin, pin.contentHash, "hex"));
export const packageIn = (project: string, name: string): string => join(project, "node_modules", name);
/** Named by its own bytes, since two tarballs can hold the same files. */
export const tarballOf = (home: string, pin: Pin): string =>
  join(home, "plugins", "packed", `${fileName(pin, pin.integrity, "base64")}.tgz`);

const matches = (pattern: RegExp) => (value: unknown) => typeof value === "string" && pattern.test(value);

const fields: Record<keyof Pin, (value: unknown) => boolean> = {
  name: matches(packageName),
  version: matches(/^\d[\w.+-]*$/),
  coreRange: matches(/./),
  source: matches(/^(registry|packed)$/),
  integrity: matches(/^sha512-/),
  contentHash: matches(/^sha256-[0-9a-f]{64}$/),
  strategies: Array.isArray,
  ledgerStores: Array.isArray,
  packages: (value) => typeof value === "object" && value !== null,
};

export function readPins(home: string): Pin[] {
  const file = lockFile(home);
  if (!existsSync(file)) return [];
  try {
    const { lockVersion, plugins } = JSON.parse(readFileSync(file, "utf8").trimStart());
    if (lockVersion !== format) throw new Error(`its lockVersion is ${lockVersion}, and this release reads ${format}`);
    return Object.entries<object>(plugins).map(([name, entry]) => {
      const pin = { ...entry, name } as Pin;
      const wrong = Object.entries(fields).find(([key, fits]) => !fits(pin[key as keyof Pin]));
      if (wrong) throw new Error(`the pin of ${name} has no valid ${wrong[0]}`);
      return pin;
    });
  } catch (thrown) {
    const advice = "Put back a good copy, or delete it and add the plugins again.";
    throw codedError("plugin_invalid", `Cannot read ${file}: ${failureOf(thrown).message}. ${advice}`);
  }
}

/** Replaces the lock file atomically. This is the moment at which a change of plugins takes effect. */
export function writePins(home: string, pins: readonly Pin[]): void {
  const sorted = pins.toSorted((a, b) => (a.name < b.name ? -1 : 1));
  const plugins = Object.fromEntries(sorted.map(({ name, ...entry }) => [name, entry]));
  writeWhole(lockFile(home), `${JSON.stringify({ lockVersion: format, plugins }, null, 2)}\n`);
}
