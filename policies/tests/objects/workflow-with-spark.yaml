# A Workflow that succeeded, although the Spark driver that it started failed.
---
apiVersion: argoproj.io/v1alpha1
kind: Workflow
metadata:
  name: etl
  namespace: ci
  uid: spark-1
  creationTimestamp: "2025-12-31T12:00:00Z"
  labels: {workflows.argoproj.io/completed: "true"}
status: {phase: Succeeded, finishedAt: "2026-02-19T12:00:00Z"}
---
apiVersion: v1
kind: Pod
metadata:
  name: etl-driver
  namespace: ci
  uid: spark-2
  creationTimestamp: "2025-12-31T12:00:00Z"
  labels: {spark-role: driver, spark-app-name: etl}
  ownerReferences: [{apiVersion: argoproj.io/v1alpha1, kind: Workflow, name: etl, uid: spark-1, controller: true}]
status:
  phase: Failed
  containerStatuses:
    - {name: spark-kubernetes-driver, state: {terminated: {exitCode: 1, finishedAt: "2026-02-19T12:00:00Z"}}}
