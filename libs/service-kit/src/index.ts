export { Loop } from "./loop.js";
export { allHeads, headOf, type Records, type Update, updateState } from "./state.js";
