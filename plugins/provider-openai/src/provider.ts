import type { CodedError, Host, HttpHead, Provider } from "@docket-agent/core";
import { BodyReader } from "./body-reader.js";
import { echoSource } from "./echo.js";
import { failuresOf } from "./failures.js";
import { type Options, settingsOf } from "./options.js";
import { requestWriter } from "./request.js";

export function createProvider(host: Host, options: Options): Provider {
  const settings = settingsOf(options);
  const { url, headers, hostname } = settings;
  const write = requestWriter(settings);
  const failures = failuresOf(host, settings);

  return {
    async complete(request, send) {
      let reader: BodyReader | undefined;
      const stream = (head: HttpHead) => {
        reader = new BodyReader(head, failures);
        return reader.feed.bind(reader);
      };
      try {
        await send({ url, headers, body: write(request), stream });
      } catch (error) {
        const { code } = error as CodedError;
        const connectionLost = code === "http_network" || code === "call_timeout";
        if (!connectionLost || !reader?.finished) throw error;
      }
      if (!reader) throw failures.cutShort();
      return reader.end(echoSource(hostname, request.model));
    },
  };
}
