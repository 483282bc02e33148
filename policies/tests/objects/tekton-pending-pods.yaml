# Two TaskRuns with a Pending pod each. One has timed out, and one still waits.
apiVersion: tekton.dev/v1
kind: TaskRun
metadata: {name: timed-out, namespace: ci, uid: timed-out, creationTimestamp: 2026-02-01T00:00:00Z}
status:
  completionTime: 2026-02-20T00:00:00Z
  conditions: [{type: Succeeded, status: "False", lastTransitionTime: "2026-02-20T00:00:00Z"}]
---
apiVersion: v1
kind: Pod
metadata:
  name: timed-out-pod
  namespace: ci
  uid: timed-out-pod
  creationTimestamp: 2026-02-01T00:00:00Z
  labels: {tekton.dev/taskRun: timed-out}
  ownerReferences: [{apiVersion: tekton.dev/v1, kind: TaskRun, name: timed-out, uid: timed-out}]
spec: {}
status:
  phase: Pending
---
apiVersion: tekton.dev/v1
kind: TaskRun
metadata: {name: waiting, namespace: ci, uid: waiting, creationTimestamp: 2026-02-01T00:00:00Z}
status:
  conditions: [{type: Succeeded, status: "Unknown", lastTransitionTime: "2026-02-20T00:00:00Z"}]
---
apiVersion: v1
kind: Pod
metadata:
  name: waiting-pod
  namespace: ci
  uid: waiting-pod
  creationTimestamp: 2026-02-01T00:00:00Z
  labels: {tekton.dev/taskRun: waiting}
  ownerReferences: [{apiVersion: tekton.dev/v1, kind: TaskRun, name: waiting, uid: waiting}]
spec: {}
status:
  phase: Pending
