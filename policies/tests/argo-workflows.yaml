# yaml-language-server: $schema=../schema/test.json
apiVersion: kube-gc/v1
kind: PolicyTest
metadata: {name: a-workflow-goes-only-when-argo-is-done-with-it}
spec:
  policies: [../optional/argo-workflows.yaml]
  objects: [objects/workflows.yaml]
  at: 2026-03-01T12:00:00Z
  expect:
    delete:
      - Workflow/ci/succeeded
      - Pod/ci/succeeded-step
      - Workflow/ci/archived
      - Workflow/ci/failed
      - Workflow/ci/error
    keep:
      Workflow/ci/error-lately: NotDue
      Workflow/ci/running: NotFinished
      Workflow/ci/unlabelled: NotFinished
      Workflow/ci/not-completed: NotFinished
      Workflow/ci/archiving: NotFinished
      Workflow/ci/archiving-failure: NotFinished
      Workflow/ci/artifacts: Preserved
      Workflow/ci/nightly-1: NoRule
---
apiVersion: kube-gc/v1
kind: PolicyTest
metadata: {name: the-default-set-takes-only-the-pods-of-finished-workflows}
spec:
  policies: [builtin:default]
  objects: [objects/workflows.yaml]
  at: 2026-03-01T12:00:00Z
  expect:
    delete:
      - Pod/ci/succeeded-step
      - Pod/ci/nightly-1-step
    keep:
      Pod/ci/running-step: ActiveOwner
      Pod/ci/archiving-step: ActiveOwner
---
apiVersion: kube-gc/v1
kind: PolicyTest
metadata: {name: a-preserved-driver-holds-its-workflow}
spec:
  policies: [builtin:default, ../optional/argo-workflows.yaml]
  objects: [objects/workflow-with-spark.yaml]
  at: 2026-03-01T12:00:00Z
  expect:
    delete: []
    keep:
      Workflow/ci/etl: Cascade
      Pod/ci/etl-driver: Preserved
