# Three builds, as of noon on Sunday 1 March 2026.
---
apiVersion: v1
kind: Pod
metadata:
  name: failed-on-thursday
  namespace: ci
  uid: build-1
  creationTimestamp: "2026-02-26T09:00:00Z"
  labels: {app: build}
status:
  phase: Failed
  containerStatuses:
    - {name: build, state: {terminated: {exitCode: 1, finishedAt: "2026-02-26T09:10:00Z"}}}
---
apiVersion: v1
kind: Pod
metadata:
  name: passed-today
  namespace: ci
  uid: build-2
  creationTimestamp: "2026-03-01T09:00:00Z"
  labels: {app: build}
status:
  phase: Succeeded
  containerStatuses:
    - {name: build, state: {terminated: {exitCode: 0, finishedAt: "2026-03-01T09:10:00Z"}}}
---
apiVersion: v1
kind: Pod
metadata:
  name: still-running
  namespace: ci
  uid: build-3
  creationTimestamp: "2026-03-01T11:55:00Z"
  labels: {app: build}
status:
  phase: Running
