# Finished pods under owners of each sort.
---
apiVersion: apps/v1
kind: ReplicaSet
metadata: {name: web, namespace: ci, uid: pods-1, creationTimestamp: "2025-12-31T12:00:00Z"}
---
apiVersion: v1
kind: Pod
metadata:
  name: web-1
  namespace: ci
  uid: pods-2
  creationTimestamp: "2025-12-31T12:00:00Z"
  ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web, uid: pods-1, controller: true}]
status:
  phase: Failed
  reason: Evicted
  containerStatuses: [{name: main, state: {terminated: {exitCode: 137, finishedAt: "2026-02-27T12:00:00Z"}}}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: batch, namespace: ci, uid: pods-3, creationTimestamp: "2025-12-31T12:00:00Z"}
status: {active: 1}
---
apiVersion: v1
kind: Pod
metadata:
  name: batch-1
  namespace: ci
  uid: pods-4
  creationTimestamp: "2025-12-31T12:00:00Z"
  ownerReferences: [{apiVersion: batch/v1, kind: Job, name: batch, uid: pods-3, controller: true}]
status:
  phase: Succeeded
  containerStatuses: [{name: main, state: {terminated: {exitCode: 0, finishedAt: "2026-02-27T12:00:00Z"}}}]
---
# Nothing says when one of these has finished.
apiVersion: example.org/v1
kind: Backup
metadata: {name: nightly, namespace: ci, uid: pods-5, creationTimestamp: "2025-12-31T12:00:00Z"}
---
apiVersion: v1
kind: Pod
metadata:
  name: nightly-1
  namespace: ci
  uid: pods-6
  creationTimestamp: "2025-12-31T12:00:00Z"
  ownerReferences: [{apiVersion: example.org/v1, kind: Backup, name: nightly, uid: pods-5, controller: true}]
status:
  phase: Succeeded
  containerStatuses: [{name: main, state: {terminated: {exitCode: 0, finishedAt: "2026-02-27T12:00:00Z"}}}]
