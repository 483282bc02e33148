# yaml-language-server: $schema=../schema/test.json
apiVersion: kube-gc/v1
kind: PolicyTest
metadata: {name: only-completed-and-failed-are-final}
spec:
  policies: [../spark.yaml]
  objects: [objects/spark-operator-states.yaml]
  at: 2026-03-01T12:00:00Z
  expect:
    delete:
      - SparkApplication/data/completed
      - SparkApplication/data/failed
    keep:
      SparkApplication/data/failed-lately: NotDue
      SparkApplication/data/succeeding: NotFinished
      SparkApplication/data/failing: NotFinished
      SparkApplication/data/submission-failed: NotFinished
      SparkApplication/data/pending-rerun: NotFinished
      SparkApplication/data/new: NotFinished
---
# A scheduled application is left to its schedule, which does not hold on to the driver.
apiVersion: kube-gc/v1
kind: PolicyTest
metadata: {name: a-driver-stays-until-its-application-is-final}
spec:
  policies: [builtin:default]
  objects: [objects/spark-operator-trees.yaml]
  at: 2026-03-01T12:00:00Z
  expect:
    delete:
      - SparkApplication/data/done
      - Pod/data/done-driver
      - Service/data/done-ui-svc
      - Pod/data/done-exec-1
      - Pod/data/nightly-1-driver
    keep:
      Pod/data/failing-driver: ActiveOwner
      Secret/data/failing-keytab: ActiveOwner
      SparkApplication/data/nightly-1: NoRule
---
apiVersion: kube-gc/v1
kind: PolicyTest
metadata: {name: apache-applications-end-only-when-released}
spec:
  policies: [builtin:default]
  objects: [objects/spark-apache.yaml]
  at: 2026-03-01T12:00:00Z
  expect:
    delete:
      - SparkApplication/data/released
      - SparkApplication/data/retained
      - SparkApplication/data/retained-then-released
      - SparkApplication/data/succeeded-on-retry
      - SparkApplication/data/timed-out
    keep:
      SparkApplication/data/failed-on-rerun: NotDue
      SparkApplication/data/succeeded: NotFinished
      SparkApplication/data/failed: NotFinished
      Pod/data/succeeded-driver: ActiveOwner
