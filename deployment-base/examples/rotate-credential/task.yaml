task: Rotate the billing key, as RUNBOOK.md says.
workspace: workspace
strategy: sequential
checks:
  - node ../verify.js
