import type { Host, OpenService, ServiceContext } from "@docket-agent/core";
import { openChannel } from "@docket-agent/kit/channel";
import { matrixClient } from "./client.js";
import type { Config } from "./config.js";
import { encrypted, listen } from "./listen.js";

export function open(host: Host, context: ServiceContext, settings: Config): OpenService {
  const refused = new Set<string>();
  return openChannel(host, context, settings.rooms, {
    name: "matrix",
    // An event holds 65,536 bytes. The text is in it twice, and once with up to five bytes for a character.
    maxLength: 8000,
    listen: (listener) => listen(host, settings, listener, refused),
    async post({ room, thread, id, text }, signal) {
      const client = matrixClient(host, settings, signal);
      // A room can be switched to encryption at any time.
      if (await client.isEncrypted(room)) throw host.error("order_refused", encrypted, { transient: false });
      await client.post(room, thread, id, text);
    },
  });
}
