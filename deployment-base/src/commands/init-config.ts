import type { Vendor } from "./vendors.js";

export interface Choice {
  readonly vendor: Vendor;
  readonly models: readonly [simple: string, medium: string, high: string];
}

/** A JSON string is a YAML string too, so no name can break out of its place. */
const text = (value: string) => JSON.stringify(value);

export const configWithoutModels = `# Docket's config, for runbooks of commands alone. Any other task needs providers, roles and the model judge.
dispatcher:
  strategy: runbook
  capacity: 4 # steps that run at once

judges: [checks]
`;

export function configText({ vendor, models: [simple, medium, high] }: Choice): string {
  const { name, type, baseUrl, keyVariable } = vendor;
  const role = (model: string) => text(`${name}/${model}`);
  const key = keyVariable ? `apiKey: "\${${keyVariable}}"` : '# apiKey: "${MY_SERVER_KEY}"';
  return `# Docket's config. \${NAME} is read from the environment.
providers:
  ${name}:
    type: ${type}
    baseUrl: ${text(baseUrl)}
    ${key}

# Each role is provider/model. A role uses exactly its model: there is no fallback.
roles:
  dispatcher: ${role(medium)} # plans the steps
  simple: ${role(simple)} # runbooks, checks, mechanical edits
  medium: ${role(medium)} # bounded fixes in known code
  high: ${role(high)} # unclear causes, concurrency, architecture
  reviewer: ${role(medium)} # judges each step

dispatcher:
  strategy: direct # or sequential or parallel, which plan steps and pick a tier for each
  capacity: 4 # steps that run at once

judges: [checks, model]
`;
}
