/** What a program needs in order to use a home as the command does. */

export { withHome } from "@docket-agent/kit/paths";
export { isLive } from "@docket-agent/kit/status";
export { createContext } from "./context.js";
export { checkTask } from "./files/check-task.js";
export { withWholePaths } from "./files/whole-paths.js";
export { openStandingSession } from "./host/standing-session.js";
