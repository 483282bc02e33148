# Argo Workflows.
---
apiVersion: argoproj.io/v1alpha1
kind: Workflow
metadata:
  name: succeeded
  namespace: ci
  uid: workflows-1
  creationTimestamp: "2025-12-31T12:00:00Z"
  labels: {workflows.argoproj.io/completed: "true"}
status: {phase: Succeeded, finishedAt: "2026-02-22T12:00:00Z"}
---
apiVersion: v1
kind: Pod
metadata:
  name: succeeded-step
  namespace: ci
  uid: workflows-2
  creationTimestamp: "2025-12-31T12:00:00Z"
  ownerReferences:
    - {apiVersion: argoproj.io/v1alpha1, kind: Workflow, name: succeeded, uid: workflows-1, controller: true}
status:
  phase: Succeeded
  containerStatuses: [{name: main, state: {terminated: {exitCode: 0, finishedAt: "2026-02-22T12:00:00Z"}}}]
---
apiVersion: argoproj.io/v1alpha1
kind: Workflow
metadata:
  name: archived
  namespace: ci
  uid: workflows-3
  creationTimestamp: "2025-12-31T12:00:00Z"
  labels: {workflows.argoproj.io/completed: "true", workflows.argoproj.io/workflow-archiving-status: Archived}
status: {phase: Succeeded, finishedAt: "2026-02-22T12:00:00Z"}
---
apiVersion: argoproj.io/v1alpha1
kind: Workflow
metadata:
  name: failed
  namespace: ci
  uid: workflows-4
  creationTimestamp: "2025-12-31T12:00:00Z"
  labels: {workflows.argoproj.io/completed: "true"}
status: {phase: Failed, finishedAt: "2026-01-30T12:00:00Z"}
---
apiVersion: argoproj.io/v1alpha1
kind: Workflow
metadata:
  name: error
  namespace: ci
  uid: workflows-5
  creationTimestamp: "2025-12-31T12:00:00Z"
  labels: {workflows.argoproj.io/completed: "true"}
status: {phase: Error, finishedAt: "2026-01-30T12:00:00Z"}
---
apiVersion: argoproj.io/v1alpha1
kind: Workflow
metadata:
  name: error-lately
  namespace: ci
  uid: workflows-6
  creationTimestamp: "2025-12-31T12:00:00Z"
  labels: {workflows.argoproj.io/completed: "true"}
status: {phase: Error, finishedAt: "2026-01-31T12:00:00Z"}
---
apiVersion: argoproj.io/v1alpha1
kind: Workflow
metadata:
  name: running
  namespace: ci
  uid: workflows-7
  creationTimestamp: "2025-12-31T12:00:00Z"
  labels: {workflows.argoproj.io/completed: "false"}
status: {phase: Running, finishedAt: null}
---
# Without it, its step would turn to Error.
apiVersion: v1
kind: Pod
metadata:
  name: running-step
  namespace: ci
  uid: workflows-8
  creationTimestamp: "2025-12-31T12:00:00Z"
  ownerReferences:
    - {apiVersion: argoproj.io/v1alpha1, kind: Workflow, name: running, uid: workflows-7, controller: true}
status:
  phase: Succeeded
  containerStatuses: [{name: main, state: {terminated: {exitCode: 0, finishedAt: "2026-02-09T12:00:00Z"}}}]
---
# The phase is final, but the controller is not done.
apiVersion: argoproj.io/v1alpha1
kind: Workflow
metadata: {name: unlabelled, namespace: ci, uid: workflows-9, creationTimestamp: "2025-12-31T12:00:00Z"}
status: {phase: Succeeded, finishedAt: "2026-01-20T12:00:00Z"}
---
apiVersion: argoproj.io/v1alpha1
kind: Workflow
metadata:
  name: not-completed
  namespace: ci
  uid: workflows-10
  creationTimestamp: "2025-12-31T12:00:00Z"
  labels: {workflows.argoproj.io/completed: "false"}
status: {phase: Failed, finishedAt: "2026-01-20T12:00:00Z"}
---
apiVersion: argoproj.io/v1alpha1
kind: Workflow
metadata:
  name: archiving
  namespace: ci
  uid: workflows-11
  creationTimestamp: "2025-12-31T12:00:00Z"
  labels: {workflows.argoproj.io/completed: "true", workflows.argoproj.io/workflow-archiving-status: Pending}
status: {phase: Succeeded, finishedAt: "2026-01-20T12:00:00Z"}
---
apiVersion: v1
kind: Pod
metadata:
  name: archiving-step
  namespace: ci
  uid: workflows-12
  creationTimestamp: "2025-12-31T12:00:00Z"
  ownerReferences:
    - {apiVersion: argoproj.io/v1alpha1, kind: Workflow, name: archiving, uid: workflows-11, controller: true}
status:
  phase: Succeeded
  containerStatuses: [{name: main, state: {terminated: {exitCode: 0, finishedAt: "2026-01-20T12:00:00Z"}}}]
---
apiVersion: argoproj.io/v1alpha1
kind: Workflow
metadata:
  name: archiving-failure
  namespace: ci
  uid: workflows-13
  creationTimestamp: "2025-12-31T12:00:00Z"
  labels: {workflows.argoproj.io/completed: "true", workflows.argoproj.io/workflow-archiving-status: Pending}
status: {phase: Failed, finishedAt: "2026-01-20T12:00:00Z"}
---
apiVersion: argoproj.io/v1alpha1
kind: Workflow
metadata:
  name: artifacts
  namespace: ci
  uid: workflows-14
  creationTimestamp: "2025-12-31T12:00:00Z"
  labels: {workflows.argoproj.io/completed: "true"}
  finalizers: [workflows.argoproj.io/artifact-gc]
status: {phase: Succeeded, finishedAt: "2026-01-20T12:00:00Z"}
---
apiVersion: argoproj.io/v1alpha1
kind: CronWorkflow
metadata: {name: nightly, namespace: ci, uid: workflows-15, creationTimestamp: "2025-12-31T12:00:00Z"}
---
apiVersion: argoproj.io/v1alpha1
kind: Workflow
metadata:
  name: nightly-1
  namespace: ci
  uid: workflows-16
  creationTimestamp: "2025-12-31T12:00:00Z"
  labels: {workflows.argoproj.io/completed: "true"}
  ownerReferences:
    - {apiVersion: argoproj.io/v1alpha1, kind: CronWorkflow, name: nightly, uid: workflows-15, controller: true}
status: {phase: Succeeded, finishedAt: "2026-01-20T12:00:00Z"}
---
apiVersion: v1
kind: Pod
metadata:
  name: nightly-1-step
  namespace: ci
  uid: workflows-17
  creationTimestamp: "2025-12-31T12:00:00Z"
  ownerReferences:
    - {apiVersion: argoproj.io/v1alpha1, kind: Workflow, name: nightly-1, uid: workflows-16, controller: true}
status:
  phase: Succeeded
  containerStatuses: [{name: main, state: {terminated: {exitCode: 0, finishedAt: "2026-01-20T12:00:00Z"}}}]
