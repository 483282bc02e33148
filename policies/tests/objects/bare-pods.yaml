# Pods on either side of each TTL, and some that no TTL may take.
---
apiVersion: v1
kind: Pod
metadata: {name: succeeded, namespace: ci, uid: pods-1, creationTimestamp: "2025-12-31T12:00:00Z"}
status:
  phase: Succeeded
  containerStatuses: [{name: main, state: {terminated: {exitCode: 0, finishedAt: "2026-02-28T12:00:00Z"}}}]
---
apiVersion: v1
kind: Pod
metadata: {name: succeeded-lately, namespace: ci, uid: pods-2, creationTimestamp: "2025-12-31T12:00:00Z"}
status:
  phase: Succeeded
  containerStatuses: [{name: main, state: {terminated: {exitCode: 0, finishedAt: "2026-02-28T13:00:00Z"}}}]
---
apiVersion: v1
kind: Pod
metadata: {name: evicted, namespace: ci, uid: pods-3, creationTimestamp: "2025-12-31T12:00:00Z"}
status:
  phase: Failed
  reason: Evicted
  containerStatuses: [{name: main, state: {terminated: {exitCode: 137, finishedAt: "2026-02-28T12:00:00Z"}}}]
---
apiVersion: v1
kind: Pod
metadata: {name: evicted-lately, namespace: ci, uid: pods-4, creationTimestamp: "2025-12-31T12:00:00Z"}
status:
  phase: Failed
  reason: Evicted
  containerStatuses: [{name: main, state: {terminated: {exitCode: 137, finishedAt: "2026-02-28T13:00:00Z"}}}]
---
apiVersion: v1
kind: Pod
metadata: {name: failed, namespace: ci, uid: pods-5, creationTimestamp: "2025-12-31T12:00:00Z"}
status:
  phase: Failed
  containerStatuses: [{name: main, state: {terminated: {exitCode: 1, finishedAt: "2026-02-22T12:00:00Z"}}}]
---
apiVersion: v1
kind: Pod
metadata: {name: failed-lately, namespace: ci, uid: pods-6, creationTimestamp: "2025-12-31T12:00:00Z"}
status:
  phase: Failed
  containerStatuses: [{name: main, state: {terminated: {exitCode: 1, finishedAt: "2026-02-23T12:00:00Z"}}}]
---
apiVersion: v1
kind: Pod
metadata: {name: running, namespace: ci, uid: pods-7, creationTimestamp: "2025-12-31T12:00:00Z"}
status: {phase: Running}
---
apiVersion: v1
kind: Pod
metadata: {name: pending, namespace: ci, uid: pods-8, creationTimestamp: "2025-12-31T12:00:00Z"}
status: {phase: Pending}
---
# Its node has stopped answering.
apiVersion: v1
kind: Pod
metadata: {name: unknown, namespace: ci, uid: pods-9, creationTimestamp: "2025-12-31T12:00:00Z"}
status: {phase: Unknown}
---
apiVersion: v1
kind: Pod
metadata:
  name: evidence
  namespace: ci
  uid: pods-10
  creationTimestamp: "2025-12-31T12:00:00Z"
  annotations: {kube-gc/keep: "true"}
status:
  phase: Failed
  containerStatuses: [{name: main, state: {terminated: {exitCode: 1, finishedAt: "2026-01-30T12:00:00Z"}}}]
---
apiVersion: v1
kind: Pod
metadata: {name: installer, namespace: kube-system, uid: pods-11, creationTimestamp: "2025-12-31T12:00:00Z"}
status:
  phase: Succeeded
  containerStatuses: [{name: main, state: {terminated: {exitCode: 0, finishedAt: "2026-01-30T12:00:00Z"}}}]
