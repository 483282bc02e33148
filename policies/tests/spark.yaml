# yaml-language-server: $schema=../schema/test.json
apiVersion: kube-gc/v1
kind: PolicyTest
metadata: {name: dependents-wait-ten-minutes}
spec:
  policies: [../spark.yaml]
  objects: [objects/spark-submit.yaml]
  at: 2026-03-01T11:09:59Z
  expect:
    delete: []
    keep:
      Service/data/etl-driver-svc: NotDue
      Secret/data/etl-keytab: NotDue
---
apiVersion: kube-gc/v1
kind: PolicyTest
metadata: {name: unlabelled-dependents-go-and-the-driver-stays}
spec:
  policies: [../spark.yaml]
  objects: [objects/spark-submit.yaml]
  at: 2026-03-01T11:10:00Z
  expect:
    delete:
      - Service/data/etl-driver-svc
      - Secret/data/etl-keytab
      - ConfigMap/data/etl-conf
    keep:
      Pod/data/etl-driver: NotDue
      Pod/data/etl-exec-1: NotDue
---
apiVersion: kube-gc/v1
kind: PolicyTest
metadata: {name: a-succeeded-executor-goes-before-a-failed-one}
spec:
  policies: [../spark.yaml]
  objects: [objects/spark-submit.yaml]
  at: 2026-03-01T12:00:00Z
  expect:
    delete:
      - Service/data/etl-driver-svc
      - Secret/data/etl-keytab
      - ConfigMap/data/etl-conf
      - Pod/data/etl-exec-1
    keep:
      Pod/data/etl-exec-2: NotDue
---
apiVersion: kube-gc/v1
kind: PolicyTest
metadata: {name: the-driver-goes-after-a-week-and-a-running-application-loses-nothing}
spec:
  policies: [builtin:default]
  objects: [objects/spark-submit.yaml]
  at: 2026-03-08T11:00:00Z
  expect:
    delete:
      - Service/data/etl-driver-svc
      - Secret/data/etl-keytab
      - ConfigMap/data/etl-conf
      - Pod/data/etl-exec-1
      - Pod/data/etl-exec-2
      - Pod/data/etl-driver
    keep:
      Pod/data/stream-driver: NotFinished
      Pod/data/stream-exec-1: ActiveOwner
      Pod/data/stream-exec-2: NotFinished
      Service/data/stream-driver-svc: NotFinished
---
apiVersion: kube-gc/v1
kind: PolicyTest
metadata: {name: the-last-three-failures-of-an-application-stay-a-month}
spec:
  policies: [builtin:default]
  objects: [objects/spark-failures.yaml]
  at: 2026-03-01T12:00:00Z
  expect:
    delete:
      - Pod/data/etl-1-driver
      - Pod/data/report-1-driver
    keep:
      Pod/data/etl-2-driver: Preserved
      Pod/data/etl-3-driver: Preserved
      Pod/data/etl-4-driver: Preserved
      Pod/data/report-2-driver: Preserved
---
apiVersion: kube-gc/v1
kind: PolicyTest
metadata: {name: a-driver-ends-with-its-main-container}
spec:
  policies: [builtin:default]
  objects: [objects/spark-sidecars.yaml]
  at: 2026-03-01T12:00:00Z
  expect:
    delete:
      - Pod/data/done-driver
    keep:
      Pod/data/busy-driver: NotFinished
      Pod/data/retrying-driver: NotFinished
---
apiVersion: kube-gc/v1
kind: PolicyTest
metadata: {name: claims-and-client-mode-config-are-opt-in}
spec:
  policies: [builtin:default]
  objects: [objects/spark-claims.yaml]
  at: 2026-03-01T12:00:00Z
  expect:
    delete: []
