import {
  cpSync,
  existsSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  readlinkSync,
  statSync,
  symlinkSync,
} from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { run } from "../repo/programs.js";

/** What a container file makes, without a container engine. This machine's system stands in for the base image. */
export interface Image {
  /** Holds all but the system folders. */
  readonly root: string;
  /** Holds what the steps changed in those. */
  readonly layers: string;
  readonly env: Record<string, string>;
  workdir: string;
  user: string;
  entrypoint: string[];
}

const system = ["usr", "etc", "var"];
/** The Node that runs this check is the image's. */
const nodePrefix = dirname(dirname(process.execPath));

function blankImage(scratch: string): Image {
  const folder = mkdtempSync(join(scratch, "image-"));
  const [root, layers] = [join(folder, "root"), join(folder, "layers")];
  for (const name of [...system, "root", "opt", "run"]) mkdirSync(join(root, name), { recursive: true });
  for (const name of ["bin", "sbin", "lib", "lib64"].filter((each) => existsSync(`/${each}`))) {
    if (!lstatSync(`/${name}`).isSymbolicLink()) throw new Error(`This check needs /${name} to link into /usr.`);
    symlinkSync(readlinkSync(`/${name}`), join(root, name));
  }
  for (const name of system) {
    for (const part of ["upper", "work"]) mkdirSync(join(layers, name, part), { recursive: true });
  }
  const node = nodePrefix === "/usr" ? "" : "/opt/node/bin:";
  const env = { PATH: `${node}/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin`, HOME: "/root" };
  return { root, layers, env, workdir: "/", user: "0:0", entrypoint: [] };
}

/** The start of a command line that runs a program in the image. No write reaches this machine's own folders. */
export function inside(image: Image, writable: boolean, env: Record<string, string | undefined> = {}): string[] {
  const overlays = system.flatMap((name) => {
    const [upper, work] = [join(image.layers, name, "upper"), join(image.layers, name, "work")];
    const top = writable ? ["--overlay", upper, work] : ["--overlay-src", upper, "--ro-overlay"];
    return ["--overlay-src", `/${name}`, ...top, `/${name}`];
  });
  const variables = Object.entries({ ...image.env, ...env }).flatMap(([name, value]) =>
    value === undefined ? [] : ["--setenv", name, value],
  );
  return [
    ...["bwrap", "--die-with-parent", "--unshare-pid", writable ? "--bind" : "--ro-bind", image.root, "/", ...overlays],
    ...["--dev", "/dev", "--proc", "/proc", "--ro-bind", nodePrefix, "/opt/node", "--chdir", image.workdir],
    ...["--clearenv", ...variables],
  ];
}

/** What a build needs to reach its package servers from this machine. */
const { HTTP_PROXY, HTTPS_PROXY, NO_PROXY, NODE_EXTRA_CA_CERTS } = process.env;
const network = { HTTP_PROXY, HTTPS_PROXY, NO_PROXY, NODE_EXTRA_CA_CERTS };

function copy(image: Image, from: string, source: string, target: string): void {
  const isFile = statSync(join(from, source)).isFile();
  const path = resolve(image.workdir, target, isFile && target.endsWith("/") ? basename(source) : "");
  if (system.includes(path.split("/")[1] ?? "")) throw new Error(`This check cannot COPY to ${path}.`);
  cpSync(join(from, source), join(image.root, path), { recursive: true, verbatimSymlinks: true });
}

/** Follows a container file. With `base`, the file adds to that image. It throws at an instruction it does not know. */
export async function buildImage(file: string, context: string, scratch: string, base?: Image): Promise<Image> {
  const lines = readFileSync(file, "utf8").replaceAll("\\\n", "").split("\n");
  const stages = new Map<string | undefined, Image>();
  let image = base ?? blankImage(scratch);
  for (const line of lines.filter((each) => /^[^#]/.test(each))) {
    const [instruction = "", ...words] = line.split(/\s+/);
    const rest = line.slice(instruction.length).trim();
    console.error(`  ${line.replace(/\s+/g, " ").slice(0, 110)}`);
    switch (instruction) {
      case "FROM":
        if (stages.size > 0) image = blankImage(scratch);
        stages.set(words[2], image);
        break;
      case "RUN": {
        if (image.user !== "0:0") throw new Error("This check runs build steps only as root.");
        const step = [...inside(image, true, network), "--perms", "1777", "--tmpfs", "/tmp", "sh", "-c", rest];
        await run(scratch, step);
        break;
      }
      case "COPY": {
        const stage = words[0]?.startsWith("--from=") ? stages.get(words.shift()?.slice(7)) : undefined;
        copy(image, stage?.root ?? context, words[0] ?? "", words[1] ?? "");
        break;
      }
      case "WORKDIR":
        image.workdir = rest;
        mkdirSync(join(image.root, rest), { recursive: true });
        break;
      case "ENV":
        Object.assign(image.env, Object.fromEntries(words.map((word) => word.split("="))));
        break;
      case "USER":
        image.user = rest;
        break;
      case "ENTRYPOINT":
        image.entrypoint = JSON.parse(rest);
        break;
      default:
        if (!["ARG", "EXPOSE", "CMD"].includes(instruction)) throw new Error(`This check cannot follow: ${line}`);
    }
  }
  return image;
}
