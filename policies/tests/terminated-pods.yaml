# yaml-language-server: $schema=../schema/test.json
apiVersion: kube-gc/v1
kind: PolicyTest
metadata: {name: each-outcome-has-its-own-ttl}
spec:
  policies: [../terminated-pods.yaml]
  objects: [objects/bare-pods.yaml]
  at: 2026-03-01T12:00:00Z
  expect:
    delete:
      - Pod/ci/succeeded
      - Pod/ci/evicted
      - Pod/ci/failed
    keep:
      Pod/ci/succeeded-lately: NotDue
      Pod/ci/evicted-lately: NotDue
      Pod/ci/failed-lately: NotDue
      Pod/ci/running: NotFinished
      Pod/ci/pending: NotFinished
      Pod/ci/unknown: NotFinished
      Pod/ci/evidence: MarkedKeep
      Pod/kube-system/installer: SystemNamespace
---
apiVersion: kube-gc/v1
kind: PolicyTest
metadata: {name: a-pod-goes-only-when-its-owner-is-known-to-be-done-with-it}
spec:
  policies: [../terminated-pods.yaml]
  objects: [objects/owned-pods.yaml]
  at: 2026-03-01T12:00:00Z
  expect:
    delete:
      - Pod/ci/web-1
    keep:
      Pod/ci/batch-1: ActiveOwner
      Pod/ci/nightly-1: UnknownOwner
---
apiVersion: kube-gc/v1
kind: PolicyTest
metadata: {name: airflow-has-a-day-to-read-a-pod-and-for-ever-to-fetch-an-xcom}
spec:
  policies: [builtin:default]
  objects: [objects/airflow.yaml]
  at: 2026-03-01T12:00:00Z
  expect:
    delete:
      - Pod/airflow/yesterday
    keep:
      Pod/airflow/read-soon: NotDue
      Pod/airflow/holding-xcom: NotFinished
