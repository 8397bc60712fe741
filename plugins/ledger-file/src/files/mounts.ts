import { isWithin } from "@docket-agent/kit/paths";

/** File systems that several machines can mount, and the options under which each keeps its locks to itself. */
const localLocks: readonly (readonly [type: RegExp, option?: RegExp])[] = [
  [/^nfs4?$/, /^(nolock|local_lock=(all|posix))$/],
  [/^(cifs|smb3)$/, /^nobrl$/],
  [/^lustre$/, /^localflock$/],
  [/^fuse\.(sshfs|rclone|s3fs|gcsfuse|goofys|mount-s3|blobfuse2?)$/],
];

const unescaped = (path: string) =>
  path.replace(/\\([0-7]{3})/g, (_, code) => String.fromCharCode(Number.parseInt(code, 8)));

/** Describes the mount that holds a real path, if another machine would not see a lock there. `table` is Linux's mountinfo. */
export function mountWithLocalLocks(table: string, path: string): string | undefined {
  const mounts = table.split("\n").flatMap((line) => {
    const [, point, type = "", options = ""] = /^(?:\S+ ){4}(\S+) .*? - (\S+) \S* (\S+)/.exec(line) ?? [];
    return point ? { point: unescaped(point), type, options: options.split(",") } : [];
  });
  // The innermost, and of several at one point the last.
  const mount = mounts
    .filter(({ point }) => isWithin(path, point))
    .sort((a, b) => a.point.length - b.point.length)
    .at(-1);
  const rule = mount && localLocks.find(([type]) => type.test(mount.type));
  if (!mount || !rule) return undefined;
  const [, option] = rule;
  const found = mount.options.find((each) => option?.test(each));
  if (option && !found) return undefined;
  return `the ${mount.type} mount ${mount.point}${found ? `, which has the option ${found}` : ""}`;
}
