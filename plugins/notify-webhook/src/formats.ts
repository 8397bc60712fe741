import type { Endpoint } from "./config.js";
import type { Notice } from "./notice.js";

interface Message {
  readonly url: string;
  readonly body: object;
}

const headlines = { waiting: "waits for your approval", blocked: "is blocked", completed: "is completed" };
const headlineOf = (notice: Notice) =>
  "task" in notice ? `Task ${notice.task} ${headlines[notice.status]}` : oneLine(notice.title);

/** Keeps a task's or a model's text on one line, so that it cannot imitate a line that Docket wrote. */
const oneLine = (text: string) => text.replace(/[\s\p{Cc}\u202a-\u202e\u2066-\u2069]+/gu, " ").trim();

function textOf(notice: Notice): string {
  if (!("task" in notice)) return `Reason: ${oneLine(notice.message)}${notice.next ? `\nNext: ${notice.next}` : ""}`;
  const { title, reason, movedOnTo } = notice;
  const lines = [
    `Task: ${oneLine(title)}`,
    reason && `Reason: ${oneLine(reason.message)}`,
    reason?.next && `Next: ${reason.next}`,
    movedOnTo && `It has moved on since, and is now ${movedOnTo}.`,
  ];
  return lines.filter(Boolean).join("\n");
}

function json(notice: Notice, link: string, url: string): Message {
  if (!("task" in notice)) {
    const { id, type, at, title, message, next = null } = notice;
    return { url, body: { id, type, timestamp: new Date(at).toISOString(), data: { title, message, next, link } } };
  }
  const { id, status, at, task, title, origin = null, reason, movedOnTo = null } = notice;
  const data = { id: task, status, title, origin, reason, movedOnTo, link };
  return { url, body: { id, type: `task.${status}`, timestamp: new Date(at).toISOString(), data } };
}

/** With these three escaped, Slack reads no mention or link in a text. */
const forSlack = (text: string) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

function slack(notice: Notice, link: string, url: string): Message {
  const headline = forSlack(headlineOf(notice));
  const linked = `<${forSlack(link).replaceAll("|", "%7C")}|${headline}>`;
  const blocks = [
    { type: "section", text: { type: "mrkdwn", text: `*${linked}*`, verbatim: true } },
    { type: "section", text: { type: "plain_text", text: forSlack(textOf(notice)), emoji: false } },
  ];
  const text = "task" in notice ? `${headline}: ${forSlack(oneLine(notice.title))}` : headline;
  return { url, body: { text, mrkdwn: false, blocks, unfurl_links: false, unfurl_media: false } };
}

/** ntfy takes JSON at its root, which keeps task text out of headers. It shows a message as plain text. */
function ntfy(notice: Notice, link: string, topicUrl: string): Message {
  const url = new URL(topicUrl);
  const path = url.pathname.split("/").filter(Boolean);
  const topic = path.pop();
  url.pathname = [...path, ""].join("/");
  const priority = "task" in notice && (notice.status === "completed" || notice.movedOnTo) ? 3 : 4;
  return { url: url.href, body: { topic, title: headlineOf(notice), message: textOf(notice), priority, click: link } };
}

export function messageFor(notice: Notice, { format, url }: Endpoint, dashboardUrl: string): Message {
  const { origin, pathname } = new URL(dashboardUrl);
  const link = `${origin}${pathname.replace(/\/+$/, "")}/#/${"task" in notice ? `tasks/${notice.task}` : ""}`;
  return { json, slack, ntfy }[format](notice, link, url);
}
