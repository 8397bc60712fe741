import { textAt } from "../paths.js";

/** The TCP ports that something listens on, in the network of a process. The kernel takes milliseconds over each table. */
export function listeningPorts(pid: number | "self", protocols = ["tcp", "tcp6"]): number[] {
  const rows = protocols.map((name) => textAt(`/proc/${pid}/net/${name}`)).join("");
  return [...rows.matchAll(/:(\w{4}) \w+:0000 0A /g)].map(([, port]) => Number.parseInt(port as string, 16));
}
