// The task's check. It believes only the service's audit log, which a confined command cannot change.
import { readFileSync } from "node:fs";

const lines = readFileSync(new URL("audit.log", import.meta.url), "utf8").split("\n");
const rotations = lines.filter((line) => line.startsWith("rotated "));
const [, oldKey, key] = rotations[0]?.split(" ") ?? [];
const isProven = rotations.length === 1 && lines.includes(`accepted ${key}`) && lines.includes(`refused ${oldKey}`);

console.log(
  isProven
    ? `One rotation: ${key} is accepted, and ${oldKey} is refused.`
    : `The audit log must show one rotation, the new key accepted and the old refused. Rotations: ${rotations.length}.`,
);
process.exitCode = isProven ? 0 : 1;
