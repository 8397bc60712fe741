import { existsSync, readFileSync } from "node:fs";

/** The TCP ports that something listens on, in the network of a process. The kernel takes milliseconds over each table. */
export function listeningPorts(pid: number | "self", protocols = ["tcp", "tcp6"]): number[] {
  const tables = protocols.map((name) => `/proc/${pid}/net/${name}`).filter(existsSync);
  const rows = tables.map((table) => readFileSync(table, "utf8")).join("");
  return [...rows.matchAll(/:(\w{4}) \w+:0000 0A /g)].map(([, port]) => Number.parseInt(port as string, 16));
}
