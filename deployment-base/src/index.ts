export { bundledPlugins } from "./installed.js";
