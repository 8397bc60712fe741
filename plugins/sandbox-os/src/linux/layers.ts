/*
 * A command runs in three layers. The outer one makes its network, and holds the relays, which need a Unix socket.
 * The library's filter then forbids those sockets. The inner one comes last, so that the command has no capability
 * and sees a /proc of its own.
 */

export interface Programs {
  readonly bwrap: string;
  /** The library's program that forbids Unix sockets and then runs its arguments. */
  readonly seccomp: string;
}

/** Root may write these by their mode alone, and some make the kernel run a program. */
const kernelSettings = "sys sysrq-trigger irq bus fs acpi scsi asound driver dynamic_debug mtrr pressure".split(" ");

const isRoot = () => process.geteuid?.() === 0;

/** Its first process stays in the host's group, so that ending the group ends everything, at any moment. */
export function outerLayer({ bwrap }: Programs, options: readonly string[] = []): string[] {
  const namespaces = ["--unshare-user", "--unshare-pid", "--unshare-net"];
  return [bwrap, ...namespaces, "--die-with-parent", "--dev-bind", "/", "/", ...options, "--"];
}

/** `options` are bubblewrap's, and come after the read-only view of the whole system. */
export function innerLayers({ bwrap, seccomp }: Programs, options: readonly string[], command: string): string[] {
  const namespaces = ["--unshare-user", "--unshare-pid", "--unshare-ipc", "--unshare-uts"];
  const kernel = isRoot() ? kernelSettings.flatMap((name) => ["--ro-bind-try", `/proc/${name}`, `/proc/${name}`]) : [];
  const system = ["--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc", ...kernel];
  const confined = [bwrap, ...namespaces, "--new-session", "--cap-drop", "ALL", ...system, ...options];
  return [seccomp, ...confined, "--", "/bin/sh", "-c", command];
}
