export { isListed, type Rooms } from "./config.js";
export type { ChannelCalls, ChannelMessage, Place, Post, RoomSettings } from "./contract.js";
export { type Adapter, type Listener, openChannel } from "./open.js";
