import type { Host, OpenService, ServiceContext } from "@docket-agent/core";
import { openChannel } from "@docket-agent/kit/channel";
import { slackApi } from "./api.js";
import type { Config } from "./config.js";
import { messageFor, readMessage } from "./messages.js";
import { readSocket } from "./socket.js";

export const open = (host: Host, context: ServiceContext, settings: Config): OpenService =>
  openChannel(host, context, settings.rooms, {
    name: "slack",
    maxLength: 3000,
    async listen({ signal, connected, receive }) {
      const api = slackApi(host, settings, signal);
      const self = await api.ownId();
      const onEvent = async (event: unknown) => {
        const message = readMessage(event, self);
        if (message) await receive(message);
      };
      await readSocket(host, await api.socketUrl(), { signal, connected, onEvent });
    },
    post: (post, signal) => slackApi(host, settings, signal).post(messageFor(post)),
  });
