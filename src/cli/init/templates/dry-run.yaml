# While kustomization.yaml has this patch, the CronJob only reports.
- {op: test, path: /spec/jobTemplate/spec/template/spec/containers/0/args/1, value: "--yes"}
- {op: replace, path: /spec/jobTemplate/spec/template/spec/containers/0/args/1, value: "--dry-run"}
