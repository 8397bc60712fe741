// `npm run pack`: the command as one tarball. With `--all`, also a tarball of each package.
import { join, relative } from "node:path";
import { fromCaller } from "../repo/command.js";
import { checkout, packagesIn } from "../repo/workspace.js";
import { npmPack, packedAlone, packPackages } from "./tarballs.js";

const given = process.argv.slice(2);
if (given.some((flag) => flag !== "--all")) {
  console.error("Usage: npm run pack [-- --all]");
  process.exit(2);
}

// npm reads `out/x.tgz` as the name of a GitHub repository.
const shown = (file: string) => `./${relative(fromCaller("."), file)}`;

const out = join(checkout, "out");
const all = packagesIn(checkout);
const [command = ""] = await npmPack([checkout], out);
const others = given.length > 0 ? await packPackages(checkout, all, packedAlone(all), join(out, "packages")) : [];
console.log([command, ...others].map(shown).join("\n"));
console.error(`\nInstall the command with: npm install --global ${shown(command)}`);
