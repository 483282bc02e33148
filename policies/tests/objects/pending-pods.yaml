# Pods that have not started.
---
apiVersion: v1
kind: Pod
metadata: {name: stuck, namespace: ci, uid: pods-1, creationTimestamp: "2026-02-28T12:00:00Z"}
status: {phase: Pending}
---
apiVersion: v1
kind: Pod
metadata: {name: young, namespace: ci, uid: pods-2, creationTimestamp: "2026-02-28T13:00:00Z"}
status: {phase: Pending}
---
apiVersion: v1
kind: Pod
metadata: {name: running, namespace: ci, uid: pods-3, creationTimestamp: "2025-12-31T12:00:00Z"}
status: {phase: Running}
---
apiVersion: v1
kind: Pod
metadata: {name: gated, namespace: ci, uid: pods-4, creationTimestamp: "2025-12-31T12:00:00Z"}
spec: {schedulingGates: [{name: example.org/quota}]}
status: {phase: Pending}
---
apiVersion: v1
kind: Pod
metadata: {name: downloading, namespace: ci, uid: pods-5, creationTimestamp: "2025-12-31T12:00:00Z"}
status: {phase: Pending, initContainerStatuses: [{name: fetch, state: {running: {}}}]}
---
apiVersion: v1
kind: Pod
metadata: {name: no-image, namespace: ci, uid: pods-6, creationTimestamp: "2025-12-31T12:00:00Z"}
status: {phase: Pending, initContainerStatuses: [{name: fetch, state: {waiting: {reason: ImagePullBackOff}}}]}
---
apiVersion: apps/v1
kind: ReplicaSet
metadata: {name: web, namespace: ci, uid: pods-7, creationTimestamp: "2025-12-31T12:00:00Z"}
---
apiVersion: v1
kind: Pod
metadata:
  name: web-1
  namespace: ci
  uid: pods-8
  creationTimestamp: "2025-12-31T12:00:00Z"
  ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web, uid: pods-7, controller: true}]
status: {phase: Pending}
---
apiVersion: v1
kind: Pod
metadata:
  name: etl-driver
  namespace: ci
  uid: pods-9
  creationTimestamp: "2025-12-31T12:00:00Z"
  labels: {spark-role: driver, spark-app-name: etl}
status: {phase: Pending}
---
apiVersion: v1
kind: Pod
metadata: {name: at-work-beside-a-stuck-sidecar, namespace: ci, uid: pods-20, creationTimestamp: "2025-12-31T12:00:00Z"}
status:
  phase: Pending
  containerStatuses:
    - {name: main, state: {running: {startedAt: "2025-12-31T12:01:00Z"}}}
    - {name: sidecar, state: {waiting: {reason: ImagePullBackOff}}}
