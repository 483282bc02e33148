# yaml-language-server: $schema=../schema/test.json
apiVersion: kube-gc/v1
kind: PolicyTest
metadata: {name: runs-go-from-the-top-once-their-condition-is-known}
spec:
  policies: [builtin:default, ../optional/tekton.yaml]
  objects: [objects/tekton-runs.yaml]
  at: 2026-03-01T12:00:00Z
  expect:
    delete:
      - PipelineRun/ci/succeeded
      - TaskRun/ci/succeeded-build
      - Pod/ci/succeeded-build-pod
      - PipelineRun/ci/failed
      - TaskRun/ci/alone
      - TaskRun/ci/alone-failed
    keep:
      PipelineRun/ci/failed-lately: NotDue
      PipelineRun/ci/cancelling: NotFinished
      TaskRun/ci/retrying: NotFinished
      Pod/ci/cancelling-build-pod: ActiveOwner
      Pod/ci/retrying-pod: ActiveOwner
---
apiVersion: kube-gc/v1
kind: PolicyTest
metadata: {name: inherited-helm-annotations-make-a-run-neither-a-manifest-nor-a-hook}
spec:
  policies: [builtin:default, ../optional/tekton.yaml]
  objects: [objects/tekton-from-helm.yaml]
  at: 2026-03-01T12:00:00Z
  expect:
    delete:
      - PipelineRun/ci/of-a-manifest
    keep:
      Pod/ci/of-a-hook-build-pod: NotDue
      PipelineRun/ci/of-a-kept-pipeline: MarkedKeep
      PipelineRun/ci/of-a-synced-pipeline: GitOps
---
apiVersion: kube-gc/v1
kind: PolicyTest
metadata: {name: a-pod-that-never-started-goes-a-week-after-its-run-failed}
spec:
  policies: [builtin:default, ../optional/tekton.yaml]
  objects: [objects/tekton-pending-pods.yaml]
  at: 2026-03-01T12:00:00Z
  expect:
    delete:
      - Pod/ci/timed-out-pod
    keep:
      TaskRun/ci/timed-out: NotDue
