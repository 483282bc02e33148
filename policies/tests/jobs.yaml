# yaml-language-server: $schema=../schema/test.json
apiVersion: kube-gc/v1
kind: PolicyTest
metadata: {name: finished-jobs-with-no-owner-go-with-their-pods}
spec:
  policies: [../jobs.yaml]
  objects: [objects/jobs.yaml]
  at: 2026-03-01T12:00:00Z
  expect:
    delete:
      - Job/ci/complete
      - Pod/ci/complete-1
      - Job/ci/failed
    keep:
      Job/ci/complete-lately: NotDue
      Job/ci/failed-lately: NotDue
      Job/ci/criteria-met: NotFinished
      Job/ci/failure-target: NotFinished
      Job/ci/suspended: NotFinished
      Job/ci/nightly-1: NoRule
---
apiVersion: kube-gc/v1
kind: PolicyTest
metadata: {name: a-job-that-would-run-again-stays}
spec:
  policies: [builtin:default]
  objects: [objects/gitops-jobs.yaml]
  at: 2026-03-01T12:00:00Z
  expect:
    delete:
      - Pod/ci/helm-1
    keep:
      Job/ci/helm: GitOps
      Job/ci/argo-annotation: GitOps
      Job/ci/argo-label: GitOps
      Job/ci/flux-kustomize: GitOps
      Job/ci/flux-helm: GitOps
