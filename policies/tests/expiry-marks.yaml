# yaml-language-server: $schema=../schema/test.json
apiVersion: kube-gc/v1
kind: PolicyTest
metadata: {name: a-mark-outranks-timers-but-not-vetoes}
spec:
  policies: [builtin:default, ../optional/expiry-marks.yaml]
  objects: [objects/marked.yaml]
  at: 2026-03-01T12:00:00Z
  expect:
    delete:
      - ConfigMap/dev/expired
      - ConfigMap/dev/dated
      - Pod/dev/executor
      - Deployment/dev/demo
      - ReplicaSet/dev/demo-1
      - Pod/dev/demo-1-a
    keep:
      ConfigMap/dev/tomorrow: NotDue
      Pod/dev/longer: NotDue
      Pod/dev/etl-driver: Preserved
      Pod/dev/busy: Active
      Secret/dev/registry: InUse
---
apiVersion: kube-gc/v1
kind: PolicyTest
metadata: {name: without-this-policy-a-mark-only-adds-time}
spec:
  policies: [builtin:default]
  objects: [objects/marked.yaml]
  at: 2026-03-01T12:00:00Z
  expect:
    delete: []
    keep:
      Pod/dev/longer: NotDue
      Pod/dev/executor: NotDue
