export { count, grouped, oneLine, table } from "@docket-agent/kit/layout";
export { asJson, barred, harmless, indented, visible } from "@docket-agent/kit/safe-text";
