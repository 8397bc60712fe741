export { count } from "@docket-agent/kit/layout";

export function duration(ms: number): string {
  const seconds = Math.max(0, ms) / 1000;
  if (seconds < 1) return `${Math.round(seconds * 1000)} ms`;
  if (seconds < 60) return `${seconds.toFixed(seconds < 10 ? 1 : 0)} s`;
  if (seconds < 3600) return `${Math.floor(seconds / 60)} min`;
  return seconds < 172_800 ? `${Math.floor(seconds / 3600)} h` : `${Math.floor(seconds / 86_400)} days`;
}

export const ago = (time: number): string =>
  Date.now() - time < 60_000 ? "just now" : `${duration(Date.now() - time)} ago`;

export const until = (time: number): string =>
  time <= Date.now() ? "now" : `in ${duration(Math.max(1000, time - Date.now()))}`;

export const money = (usd: number | null): string => (usd === null ? "unknown" : `$${usd.toFixed(usd < 1 ? 4 : 2)}`);

export const spaced = (code: string): string => code.replaceAll("_", " ");

export const taskLink = (id: string): string => `#/tasks/${id}`;
