# Runs of Pipelines that Helm or Argo CD installed, with the labels and annotations that they inherit.
---
apiVersion: tekton.dev/v1
kind: PipelineRun
metadata:
  name: of-a-manifest
  namespace: ci
  uid: helm-1
  creationTimestamp: "2025-12-31T12:00:00Z"
  labels: {app.kubernetes.io/managed-by: Helm}
  annotations: {meta.helm.sh/release-name: shop, meta.helm.sh/release-namespace: ci}
status:
  conditions: [{type: Succeeded, status: "True", lastTransitionTime: "2026-02-22T12:00:00Z"}]
  completionTime: "2026-02-22T12:00:00Z"
---
apiVersion: tekton.dev/v1
kind: PipelineRun
metadata:
  name: of-a-hook
  namespace: ci
  uid: helm-2
  creationTimestamp: "2025-12-31T12:00:00Z"
  annotations: {helm.sh/hook: pre-install}
status:
  conditions: [{type: Succeeded, status: "True", lastTransitionTime: "2026-03-01T10:00:00Z"}]
  completionTime: "2026-03-01T10:00:00Z"
---
apiVersion: tekton.dev/v1
kind: TaskRun
metadata:
  name: of-a-hook-build
  namespace: ci
  uid: helm-3
  creationTimestamp: "2025-12-31T12:00:00Z"
  annotations: {helm.sh/hook: pre-install}
  ownerReferences: [{apiVersion: tekton.dev/v1, kind: PipelineRun, name: of-a-hook, uid: helm-2, controller: true}]
status:
  conditions: [{type: Succeeded, status: "True", lastTransitionTime: "2026-03-01T10:00:00Z"}]
  completionTime: "2026-03-01T10:00:00Z"
---
apiVersion: v1
kind: Pod
metadata:
  name: of-a-hook-build-pod
  namespace: ci
  uid: helm-4
  creationTimestamp: "2025-12-31T12:00:00Z"
  annotations: {helm.sh/hook: pre-install}
  ownerReferences: [{apiVersion: tekton.dev/v1, kind: TaskRun, name: of-a-hook-build, uid: helm-3, controller: true}]
status:
  phase: Succeeded
  containerStatuses: [{name: main, state: {terminated: {exitCode: 0, finishedAt: "2026-03-01T10:00:00Z"}}}]
---
apiVersion: tekton.dev/v1
kind: PipelineRun
metadata:
  name: of-a-kept-pipeline
  namespace: ci
  uid: helm-5
  creationTimestamp: "2025-12-31T12:00:00Z"
  annotations: {meta.helm.sh/release-name: shop, meta.helm.sh/release-namespace: ci, helm.sh/resource-policy: keep}
status:
  conditions: [{type: Succeeded, status: "True", lastTransitionTime: "2026-02-22T12:00:00Z"}]
  completionTime: "2026-02-22T12:00:00Z"
---
apiVersion: tekton.dev/v1
kind: PipelineRun
metadata:
  name: of-a-synced-pipeline
  namespace: ci
  uid: helm-6
  creationTimestamp: "2025-12-31T12:00:00Z"
  labels: {argocd.argoproj.io/instance: ci}
status:
  conditions: [{type: Succeeded, status: "True", lastTransitionTime: "2026-02-22T12:00:00Z"}]
  completionTime: "2026-02-22T12:00:00Z"
