# Tekton runs.
---
apiVersion: tekton.dev/v1
kind: PipelineRun
metadata: {name: succeeded, namespace: ci, uid: runs-1, creationTimestamp: "2025-12-31T12:00:00Z"}
status:
  conditions: [{type: Succeeded, status: "True", lastTransitionTime: "2026-02-22T12:00:00Z"}]
  completionTime: "2026-02-22T12:00:00Z"
---
apiVersion: tekton.dev/v1
kind: TaskRun
metadata:
  name: succeeded-build
  namespace: ci
  uid: runs-2
  creationTimestamp: "2025-12-31T12:00:00Z"
  ownerReferences: [{apiVersion: tekton.dev/v1, kind: PipelineRun, name: succeeded, uid: runs-1, controller: true}]
status:
  conditions: [{type: Succeeded, status: "True", lastTransitionTime: "2026-02-22T12:00:00Z"}]
  completionTime: "2026-02-22T12:00:00Z"
---
apiVersion: v1
kind: Pod
metadata:
  name: succeeded-build-pod
  namespace: ci
  uid: runs-3
  creationTimestamp: "2025-12-31T12:00:00Z"
  ownerReferences: [{apiVersion: tekton.dev/v1, kind: TaskRun, name: succeeded-build, uid: runs-2, controller: true}]
status:
  phase: Succeeded
  containerStatuses: [{name: main, state: {terminated: {exitCode: 0, finishedAt: "2026-02-22T12:00:00Z"}}}]
---
apiVersion: tekton.dev/v1
kind: PipelineRun
metadata: {name: failed, namespace: ci, uid: runs-4, creationTimestamp: "2025-12-31T12:00:00Z"}
status:
  conditions: [{type: Succeeded, status: "False", lastTransitionTime: "2026-01-30T12:00:00Z"}]
  completionTime: "2026-01-30T12:00:00Z"
---
apiVersion: tekton.dev/v1
kind: PipelineRun
metadata: {name: failed-lately, namespace: ci, uid: runs-5, creationTimestamp: "2025-12-31T12:00:00Z"}
status:
  conditions: [{type: Succeeded, status: "False", lastTransitionTime: "2026-01-31T12:00:00Z"}]
  completionTime: "2026-01-31T12:00:00Z"
---
apiVersion: tekton.dev/v1
kind: TaskRun
metadata:
  name: failed-lately-clone
  namespace: ci
  uid: runs-6
  creationTimestamp: "2025-12-31T12:00:00Z"
  ownerReferences: [{apiVersion: tekton.dev/v1, kind: PipelineRun, name: failed-lately, uid: runs-5, controller: true}]
status:
  conditions: [{type: Succeeded, status: "True", lastTransitionTime: "2026-01-31T12:00:00Z"}]
  completionTime: "2026-01-31T12:00:00Z"
---
apiVersion: tekton.dev/v1
kind: TaskRun
metadata: {name: alone, namespace: ci, uid: runs-7, creationTimestamp: "2025-12-31T12:00:00Z"}
status:
  conditions: [{type: Succeeded, status: "True", lastTransitionTime: "2026-02-22T12:00:00Z"}]
  completionTime: "2026-02-22T12:00:00Z"
---
apiVersion: tekton.dev/v1
kind: TaskRun
metadata: {name: alone-failed, namespace: ci, uid: runs-8, creationTimestamp: "2025-12-31T12:00:00Z"}
status:
  conditions: [{type: Succeeded, status: "False", lastTransitionTime: "2026-01-30T12:00:00Z"}]
  completionTime: "2026-01-30T12:00:00Z"
---
# Unknown is unfinished, whatever the reason.
apiVersion: tekton.dev/v1
kind: PipelineRun
metadata: {name: cancelling, namespace: ci, uid: runs-9, creationTimestamp: "2025-12-31T12:00:00Z"}
status:
  conditions:
    - {type: Succeeded, status: Unknown, reason: CancelledRunningFinally, lastTransitionTime: "2026-01-20T12:00:00Z"}
---
# Its PipelineRun would create it again.
apiVersion: tekton.dev/v1
kind: TaskRun
metadata:
  name: cancelling-build
  namespace: ci
  uid: runs-10
  creationTimestamp: "2025-12-31T12:00:00Z"
  ownerReferences: [{apiVersion: tekton.dev/v1, kind: PipelineRun, name: cancelling, uid: runs-9, controller: true}]
status:
  conditions: [{type: Succeeded, status: "True", lastTransitionTime: "2026-01-20T12:00:00Z"}]
  completionTime: "2026-01-20T12:00:00Z"
---
apiVersion: v1
kind: Pod
metadata:
  name: cancelling-build-pod
  namespace: ci
  uid: runs-11
  creationTimestamp: "2025-12-31T12:00:00Z"
  ownerReferences: [{apiVersion: tekton.dev/v1, kind: TaskRun, name: cancelling-build, uid: runs-10, controller: true}]
status:
  phase: Succeeded
  containerStatuses: [{name: main, state: {terminated: {exitCode: 0, finishedAt: "2026-01-20T12:00:00Z"}}}]
---
apiVersion: tekton.dev/v1
kind: TaskRun
metadata: {name: retrying, namespace: ci, uid: runs-12, creationTimestamp: "2025-12-31T12:00:00Z"}
status:
  conditions: [{type: Succeeded, status: Unknown, reason: ToBeRetried, lastTransitionTime: "2026-01-20T12:00:00Z"}]
---
# Its TaskRun would create it again.
apiVersion: v1
kind: Pod
metadata:
  name: retrying-pod
  namespace: ci
  uid: runs-13
  creationTimestamp: "2025-12-31T12:00:00Z"
  ownerReferences: [{apiVersion: tekton.dev/v1, kind: TaskRun, name: retrying, uid: runs-12, controller: true}]
status:
  phase: Failed
  containerStatuses: [{name: main, state: {terminated: {exitCode: 1, finishedAt: "2026-01-20T12:00:00Z"}}}]
