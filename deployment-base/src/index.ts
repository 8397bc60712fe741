export { configFile, ledgerOf, loadBase, openHost } from "@docket-agent/core/host";
export { bundledPlugins, importBundled } from "./installed.js";
