import type { Manifest } from "../repo/workspace.js";

/** A package as a tarball, and unpacked beside it. */
export interface Packed {
  readonly tarball: string;
  readonly unpacked: string;
  readonly manifest: Manifest;
}

export interface Row extends Packed {
  readonly label: string;
  /** The folder that it was packed from. A plugin given as a tarball has none. */
  readonly folder: string | undefined;
  /** The `@types` packages that its source needs. */
  readonly typings: Readonly<Record<string, string>>;
}

export interface Core extends Packed {
  /** Its version and where it came from. */
  readonly label: string;
}

export type Cell =
  | { readonly outcome: "pass"; readonly detail: string }
  | { readonly outcome: "fail"; readonly stage: Stage; readonly detail: string }
  | { readonly outcome: "out of range" | "not run"; readonly detail: string };

export type Stage = "range" | "build" | "install" | "core" | "types" | "kit";

export const failed = (stage: Stage, detail: string): Cell => ({ outcome: "fail", stage, detail });

export interface Column {
  readonly title: string;
  /** The core for a plugin that allows this range, or why there is none. */
  coreFor(range: string): Promise<Core | Cell>;
}

export interface Result {
  readonly plugin: string;
  readonly column: string;
  readonly core: string | undefined;
  readonly seconds: number;
  readonly cell: Cell;
}
