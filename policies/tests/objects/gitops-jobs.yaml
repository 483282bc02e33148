# Finished Jobs that something would create, and so run, again.
---
apiVersion: batch/v1
kind: Job
metadata:
  name: helm
  namespace: ci
  uid: jobs-1
  creationTimestamp: "2025-12-31T12:00:00Z"
  labels: {app.kubernetes.io/managed-by: Helm}
  annotations: {meta.helm.sh/release-name: shop, meta.helm.sh/release-namespace: ci}
status: {conditions: [{type: Complete, status: "True", lastTransitionTime: "2026-01-30T12:00:00Z"}]}
---
# A complete Job does not replace its pod.
apiVersion: v1
kind: Pod
metadata:
  name: helm-1
  namespace: ci
  uid: jobs-2
  creationTimestamp: "2025-12-31T12:00:00Z"
  labels: {app.kubernetes.io/managed-by: Helm}
  ownerReferences: [{apiVersion: batch/v1, kind: Job, name: helm, uid: jobs-1, controller: true}]
status:
  phase: Succeeded
  containerStatuses: [{name: main, state: {terminated: {exitCode: 0, finishedAt: "2026-01-30T12:00:00Z"}}}]
---
apiVersion: batch/v1
kind: Job
metadata:
  name: argo-annotation
  namespace: ci
  uid: jobs-3
  creationTimestamp: "2025-12-31T12:00:00Z"
  annotations: {argocd.argoproj.io/tracking-id: "shop:batch/Job:ci/argo-annotation"}
status: {conditions: [{type: Complete, status: "True", lastTransitionTime: "2026-01-30T12:00:00Z"}]}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: argo-label
  namespace: ci
  uid: jobs-4
  creationTimestamp: "2025-12-31T12:00:00Z"
  labels: {argocd.argoproj.io/instance: shop}
status: {conditions: [{type: Complete, status: "True", lastTransitionTime: "2026-01-30T12:00:00Z"}]}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: flux-kustomize
  namespace: ci
  uid: jobs-5
  creationTimestamp: "2025-12-31T12:00:00Z"
  labels: {kustomize.toolkit.fluxcd.io/name: shop}
status: {conditions: [{type: Complete, status: "True", lastTransitionTime: "2026-01-30T12:00:00Z"}]}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: flux-helm
  namespace: ci
  uid: jobs-6
  creationTimestamp: "2025-12-31T12:00:00Z"
  labels: {helm.toolkit.fluxcd.io/name: shop}
status: {conditions: [{type: Complete, status: "True", lastTransitionTime: "2026-01-30T12:00:00Z"}]}
