export { eventsSince, revisionOf } from "./events.js";
export { Loop } from "./loop.js";
export {
  allHeads,
  headOf,
  pastEveryEvent,
  type Records,
  stateIn,
  type Update,
  updateState,
  withoutHistory,
} from "./state.js";
export { findTask, projectOf, taskPages, unlessTaskGone } from "./tasks.js";
