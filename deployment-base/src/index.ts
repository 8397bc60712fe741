export { configFile, ledgerOf, loadBase } from "@docket-agent/core/host";
export { openHost } from "./host.js";
export { bundledPlugins, importBundled } from "./installed.js";
export { connect } from "./socket/client.js";
