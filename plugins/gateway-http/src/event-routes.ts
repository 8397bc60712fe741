import type { Operator } from "@docket-agent/core";
import { pastEveryEvent, withoutOutput } from "@docket-agent/service-kit";
import { RESPONSE_ALREADY_SENT } from "@hono/node-server/utils/response";
import { type Context, Hono } from "hono";
import type { Env, Parts } from "./app.js";
import { isAdmitted } from "./guard.js";
import { Reader } from "./reader.js";
import { refuse } from "./refusal.js";

type EventPage = Awaited<ReturnType<Operator["events"]>>;

const isWhole = (text: string) => /^\d{1,15}$/.test(text);

/** The event streams, and one event by its number. */
export function eventRoutes({ host, config, context, credentials, streams }: Parts): Hono<Env> {
  const events = context.api.find(({ name }) => name === "events");

  /** Through the operator API's own route, so that a bad id is refused as it is there. */
  async function pageOf(id: string, from: number): Promise<EventPage | Response> {
    const { status, value } = (await events?.answer({ id, query: { from: String(from) }, body: "" })) ?? {};
    return status === 200 ? (value as EventPage) : Response.json(value, { status: status ?? 500 });
  }

  async function stream(c: Context<Env>, send: (reader: Reader) => Promise<void>): Promise<Response> {
    if (c.req.method === "HEAD") return new Response(null, { headers: { "content-type": "text/event-stream" } });
    if (streams.isFull) {
      return refuse("too_many_streams", `${config.maxStreams} streams are open (plugins.gateway-http.maxStreams).`);
    }
    const reader = new Reader(c.env.outgoing, config.slowReaderTimeout, () => isAdmitted(c, credentials));
    await send(reader).catch((err) => host.log.warn({ err }, "an event stream failed"));
    return RESPONSE_ALREADY_SENT;
  }

  const app = new Hono<Env>();
  const lastId = ({ req }: Context) => req.header("last-event-id")?.trim() || req.query("from");
  const badId = () =>
    refuse("input_invalid", "Last-Event-ID and `from` take the id of an event that this stream sent.");

  app.get("/stream", (c) => {
    const last = lastId(c);
    if (last !== undefined && !isWhole(last)) return badId();
    return stream(c, (reader) => streams.ofAll(reader, last === undefined ? undefined : Number(last)));
  });

  app.get("/tasks/:id/stream", async (c) => {
    const [last, outputs] = [lastId(c) ?? "0", c.req.query("outputs")?.toLowerCase() ?? "true"];
    if (!isWhole(last)) return badId();
    if (outputs !== "true" && outputs !== "false") return refuse("input_invalid", "`outputs` is true or false.");
    const id = c.req.param("id").trim().toLowerCase();
    const end = await pageOf(id, pastEveryEvent);
    if (end instanceof Response) return end;
    if (Number(last) > end.revision) {
      return refuse("input_invalid", `Task ${id} has only ${end.revision} events. Start again with no id.`);
    }
    const shape = outputs === "false" ? withoutOutput : undefined;
    return stream(c, (reader) => streams.ofTask(reader, id, Number(last), shape));
  });

  app.get("/tasks/:id/event", async (c) => {
    const number = Number(c.req.query("number"));
    const isNumber = Number.isInteger(number) && number > 0 && number <= pastEveryEvent;
    const page = await pageOf(c.req.param("id"), isNumber ? number - 1 : pastEveryEvent);
    if (page instanceof Response) return page;
    const [event] = page.events;
    return event ? Response.json(event) : refuse("input_invalid", `\`number\` is from 1 to ${page.revision}.`);
  });
  return app;
}
