# yaml-language-server: $schema=../schema/test.json
apiVersion: kube-gc/v1
kind: PolicyTest
metadata: {name: labelled-leftovers-go-once-their-job-is-gone}
spec:
  policies: [builtin:default, ../optional/kubeflow-orphans.yaml]
  objects: [objects/training-orphans.yaml]
  at: 2026-03-01T12:00:00Z
  expect:
    delete:
      - Pod/ml/gone-worker-0
      - Service/ml/gone-worker-0
      - ConfigMap/ml/gone-config
    keep:
      Pod/ml/gone-ps-0: Active
      Service/ml/live-master-0: OwnerExists
      Service/ml/new-worker-0: NotDue
---
apiVersion: kube-gc/v1
kind: PolicyTest
metadata: {name: the-default-set-does-not-trust-a-label}
spec:
  policies: [builtin:default]
  objects: [objects/training-orphans.yaml]
  at: 2026-03-01T12:00:00Z
  expect:
    delete: []
