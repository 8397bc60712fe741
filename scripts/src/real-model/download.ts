import { existsSync, mkdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { cacheFolder } from "../repo/command.js";
import { onPath, run } from "../repo/programs.js";
import { writeGguf } from "./gguf.js";
import type { OpenModel } from "./models.js";

export const cache = cacheFolder("real-model");

const publisher = `${process.env.HF_ENDPOINT ?? "https://huggingface.co"}/HuggingFaceTB`;
const slow = { timeoutMs: 7_200_000 };

/**
 * The program's path: the one on PATH, or else one installed from conda-forge. Each package gets its own folder,
 * since their libraries clash.
 */
export async function program(name: string, from: "ollama" | "llama.cpp"): Promise<string> {
  const prefix = join(cache, from);
  const path = onPath(name) ?? join(prefix, "bin", name);
  if (existsSync(path)) return path;
  if (!onPath("micromamba")) throw new Error(`Install ${from}, or micromamba so that this script can.`);
  console.log(`Installing ${from} from conda-forge.`);
  const channel = ["--override-channels", "--channel", "conda-forge"];
  await run(".", ["micromamba", "create", "--quiet", "--yes", "--prefix", prefix, ...channel, `${from}=*=cpu*`], slow);
  return path;
}

/** The model as a quantized GGUF file, made from its makers' own files. */
export async function modelFile({ repository, files, quantization }: OpenModel): Promise<string> {
  const file = join(cache, `${repository}-${quantization}.gguf`.toLowerCase());
  if (existsSync(file)) return file;
  const quantize = await program("llama-quantize", "llama.cpp");
  const folder = join(cache, "download", repository);
  mkdirSync(folder, { recursive: true });
  console.log(
    `Downloading ${repository} (up to 6 GB) to ${cache}. Converting it takes up to 16 GB of disk for a while.`,
  );
  for (const name of ["config.json", "tokenizer.json", ...files].filter((each) => !existsSync(join(folder, each)))) {
    const url = `${publisher}/${repository}/resolve/main/${name}`;
    await run(folder, ["curl", "--fail", "--location", "--silent", "--show-error", "--output", "part", url], slow);
    renameSync(join(folder, "part"), join(folder, name));
  }
  writeGguf(folder, join(folder, "whole.gguf"));
  await run(folder, [quantize, "whole.gguf", "small.gguf", quantization], slow);
  renameSync(join(folder, "small.gguf"), file);
  rmSync(folder, { recursive: true });
  return file;
}
