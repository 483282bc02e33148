# Apache's operator. Only the history says how an application ended.
---
apiVersion: spark.apache.org/v1
kind: SparkApplication
metadata: {name: released, namespace: data, uid: apache-1, creationTimestamp: "2025-12-31T12:00:00Z"}
status:
  currentState: {currentStateSummary: ResourceReleased, lastTransitionTime: "2026-02-21T12:00:00Z"}
  stateTransitionHistory:
    "0": {currentStateSummary: Submitted}
    "1": {currentStateSummary: Succeeded}
    "2": {currentStateSummary: ResourceReleased}
---
apiVersion: spark.apache.org/v1
kind: SparkApplication
metadata: {name: retained, namespace: data, uid: apache-2, creationTimestamp: "2025-12-31T12:00:00Z"}
status:
  currentState: {currentStateSummary: TerminatedWithoutReleaseResources, lastTransitionTime: "2026-02-21T12:00:00Z"}
  stateTransitionHistory:
    "1": {currentStateSummary: Succeeded}
    "2": {currentStateSummary: TerminatedWithoutReleaseResources}
---
apiVersion: spark.apache.org/v1
kind: SparkApplication
metadata: {name: retained-then-released, namespace: data, uid: apache-3, creationTimestamp: "2025-12-31T12:00:00Z"}
status:
  currentState: {currentStateSummary: ResourceReleased, lastTransitionTime: "2026-02-21T12:00:00Z"}
  stateTransitionHistory:
    "1": {currentStateSummary: Succeeded}
    "2": {currentStateSummary: TerminatedWithoutReleaseResources}
    "3": {currentStateSummary: ResourceReleased}
---
# As text, "9" sorts last.
apiVersion: spark.apache.org/v1
kind: SparkApplication
metadata: {name: succeeded-on-retry, namespace: data, uid: apache-4, creationTimestamp: "2025-12-31T12:00:00Z"}
status:
  currentState: {currentStateSummary: ResourceReleased, lastTransitionTime: "2026-02-21T12:00:00Z"}
  stateTransitionHistory:
    "10": {currentStateSummary: Succeeded}
    "11": {currentStateSummary: ResourceReleased}
    "9": {currentStateSummary: Failed}
---
apiVersion: spark.apache.org/v1
kind: SparkApplication
metadata: {name: failed-on-rerun, namespace: data, uid: apache-5, creationTimestamp: "2025-12-31T12:00:00Z"}
status:
  currentState: {currentStateSummary: ResourceReleased, lastTransitionTime: "2026-02-21T12:00:00Z"}
  stateTransitionHistory:
    "10": {currentStateSummary: Failed}
    "11": {currentStateSummary: ResourceReleased}
    "9": {currentStateSummary: Succeeded}
---
apiVersion: spark.apache.org/v1
kind: SparkApplication
metadata: {name: timed-out, namespace: data, uid: apache-6, creationTimestamp: "2025-12-31T12:00:00Z"}
status:
  currentState: {currentStateSummary: ResourceReleased, lastTransitionTime: "2026-01-30T12:00:00Z"}
  stateTransitionHistory:
    "1": {currentStateSummary: DriverStartTimedOut}
    "2": {currentStateSummary: ResourceReleased}
---
# Succeeded and Failed can still lead to a restart.
apiVersion: spark.apache.org/v1
kind: SparkApplication
metadata: {name: succeeded, namespace: data, uid: apache-7, creationTimestamp: "2025-12-31T12:00:00Z"}
status:
  currentState: {currentStateSummary: Succeeded, lastTransitionTime: "2026-01-20T12:00:00Z"}
  stateTransitionHistory: {"1": {currentStateSummary: Succeeded}}
---
# Its reference is not a controller's.
apiVersion: v1
kind: Pod
metadata:
  name: succeeded-driver
  namespace: data
  uid: apache-8
  creationTimestamp: "2025-12-31T12:00:00Z"
  labels: {spark-role: driver, spark-app-name: succeeded}
  ownerReferences: [{apiVersion: spark.apache.org/v1, kind: SparkApplication, name: succeeded, uid: apache-7}]
status:
  phase: Succeeded
  containerStatuses:
    - {name: spark-kubernetes-driver, state: {terminated: {exitCode: 0, finishedAt: "2026-01-20T12:00:00Z"}}}
---
apiVersion: spark.apache.org/v1
kind: SparkApplication
metadata: {name: failed, namespace: data, uid: apache-9, creationTimestamp: "2025-12-31T12:00:00Z"}
status:
  currentState: {currentStateSummary: Failed, lastTransitionTime: "2026-01-20T12:00:00Z"}
  stateTransitionHistory: {"1": {currentStateSummary: Failed}}
