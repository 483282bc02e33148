# A chart's hooks. They carry its labels, but never the meta.helm.sh annotations.
---
apiVersion: batch/v1
kind: Job
metadata:
  name: migrate
  namespace: shop
  uid: hooks-1
  creationTimestamp: "2025-12-31T12:00:00Z"
  labels: {app.kubernetes.io/managed-by: Helm}
  annotations: {helm.sh/hook: pre-install}
status: {conditions: [{type: Complete, status: "True", lastTransitionTime: "2026-03-01T11:00:00Z"}]}
---
apiVersion: v1
kind: Pod
metadata:
  name: migrate-1
  namespace: shop
  uid: hooks-2
  creationTimestamp: "2025-12-31T12:00:00Z"
  ownerReferences: [{apiVersion: batch/v1, kind: Job, name: migrate, uid: hooks-1, controller: true}]
status:
  phase: Succeeded
  containerStatuses: [{name: main, state: {terminated: {exitCode: 0, finishedAt: "2026-03-01T11:00:00Z"}}}]
---
apiVersion: batch/v1
kind: Job
metadata:
  name: seed
  namespace: shop
  uid: hooks-3
  creationTimestamp: "2025-12-31T12:00:00Z"
  labels: {app.kubernetes.io/managed-by: Helm}
  annotations: {helm.sh/hook: pre-install}
status: {conditions: [{type: Complete, status: "True", lastTransitionTime: "2026-03-01T11:01:00Z"}]}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: failed
  namespace: shop
  uid: hooks-4
  creationTimestamp: "2025-12-31T12:00:00Z"
  annotations: {helm.sh/hook: pre-install}
status: {conditions: [{type: Failed, status: "True", lastTransitionTime: "2026-02-22T12:00:00Z"}]}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: failed-lately
  namespace: shop
  uid: hooks-5
  creationTimestamp: "2025-12-31T12:00:00Z"
  annotations: {helm.sh/hook: pre-install}
status: {conditions: [{type: Failed, status: "True", lastTransitionTime: "2026-02-23T12:00:00Z"}]}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: running
  namespace: shop
  uid: hooks-6
  creationTimestamp: "2025-12-31T12:00:00Z"
  annotations: {helm.sh/hook: pre-install}
status: {active: 1}
---
apiVersion: v1
kind: Pod
metadata:
  name: smoke-test
  namespace: shop
  uid: hooks-7
  creationTimestamp: "2025-12-31T12:00:00Z"
  annotations: {helm.sh/hook: test}
status:
  phase: Succeeded
  containerStatuses: [{name: main, state: {terminated: {exitCode: 0, finishedAt: "2026-03-01T11:00:00Z"}}}]
---
apiVersion: batch/v1
kind: Job
metadata:
  name: kept
  namespace: shop
  uid: hooks-8
  creationTimestamp: "2025-12-31T12:00:00Z"
  annotations: {helm.sh/hook: pre-install, helm.sh/resource-policy: keep}
status: {conditions: [{type: Complete, status: "True", lastTransitionTime: "2026-02-27T12:00:00Z"}]}
---
# Argo CD runs Helm hooks as its own.
apiVersion: batch/v1
kind: Job
metadata:
  name: synced
  namespace: shop
  uid: hooks-9
  creationTimestamp: "2025-12-31T12:00:00Z"
  annotations: {helm.sh/hook: pre-install, argocd.argoproj.io/tracking-id: "shop:batch/Job:shop/synced"}
status: {conditions: [{type: Complete, status: "True", lastTransitionTime: "2026-02-27T12:00:00Z"}]}
---
apiVersion: batch/v1
kind: Job
metadata: {name: no-hook, namespace: shop, uid: hooks-10, creationTimestamp: "2025-12-31T12:00:00Z"}
status: {conditions: [{type: Complete, status: "True", lastTransitionTime: "2026-03-01T10:00:00Z"}]}
---
# Hooks that the release goes on using.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: shop
  namespace: shop
  uid: hooks-11
  creationTimestamp: "2025-12-31T12:00:00Z"
  annotations: {helm.sh/hook: pre-install}
---
apiVersion: v1
kind: Secret
metadata:
  name: password
  namespace: shop
  uid: hooks-12
  creationTimestamp: "2025-12-31T12:00:00Z"
  annotations: {helm.sh/hook: pre-install}
