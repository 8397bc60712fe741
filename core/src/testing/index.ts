export type { Case } from "./case.js";
export { type LoadOptions, loadPlugin } from "./load-plugin.js";
