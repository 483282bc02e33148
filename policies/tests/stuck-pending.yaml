# yaml-language-server: $schema=../schema/test.json
apiVersion: kube-gc/v1
kind: PolicyTest
metadata: {name: airflow-keeps-its-pending-pods}
spec:
  policies: [../optional/stuck-pending.yaml]
  objects: [objects/airflow.yaml]
  at: 2026-03-01T12:00:00Z
  expect:
    delete: []
---
apiVersion: kube-gc/v1
kind: PolicyTest
metadata: {name: only-old-bare-pods-that-are-doing-nothing-go}
spec:
  policies: [builtin:default, ../optional/stuck-pending.yaml]
  objects: [objects/pending-pods.yaml]
  at: 2026-03-01T12:00:00Z
  expect:
    delete:
      - Pod/ci/stuck
      - Pod/ci/no-image
    keep:
      Pod/ci/young: NotDue
      Pod/ci/etl-driver: Preserved
---
apiVersion: kube-gc/v1
kind: PolicyTest
metadata: {name: the-default-set-takes-no-pending-pod}
spec:
  policies: [builtin:default]
  objects: [objects/pending-pods.yaml]
  at: 2026-03-01T12:00:00Z
  expect:
    delete: []
---
apiVersion: kube-gc/v1
kind: PolicyTest
metadata: {name: the-wait-starts-when-a-queue-lets-go-and-airflow-may-give-up}
spec:
  policies: [../optional/stuck-pending.yaml]
  objects: [objects/queued-pods.yaml]
  at: 2026-03-01T12:00:00Z
  expect:
    delete:
      - Pod/ci/scheduled-long-ago
      - Pod/ci/given-up
    keep:
      Pod/ci/just-admitted: NoRule
      Pod/ci/just-scheduled: NotDue
