# Namespaces, and what is in them.
---
apiVersion: v1
kind: Namespace
metadata: {name: pr-1, uid: previews-1, creationTimestamp: "2026-02-22T12:00:00Z", labels: {environment: preview}}
---
apiVersion: v1
kind: Namespace
metadata: {name: pr-2, uid: previews-2, creationTimestamp: "2026-02-23T12:00:00Z", labels: {environment: preview}}
---
# Only the name.
apiVersion: v1
kind: Namespace
metadata: {name: preview-service, uid: previews-3, creationTimestamp: "2025-12-31T12:00:00Z"}
---
# Only the label.
apiVersion: v1
kind: Namespace
metadata: {name: staging, uid: previews-4, creationTimestamp: "2025-12-31T12:00:00Z", labels: {environment: preview}}
---
apiVersion: v1
kind: Namespace
metadata:
  name: pr-3
  uid: previews-5
  creationTimestamp: "2025-12-31T12:00:00Z"
  labels: {environment: preview}
  annotations: {kube-gc/keep-until: "2026-03-02"}
---
apiVersion: v1
kind: Namespace
metadata: {name: pr-4, uid: previews-6, creationTimestamp: "2025-12-31T12:00:00Z", labels: {environment: preview}}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: repro
  namespace: pr-4
  uid: previews-7
  creationTimestamp: "2025-12-31T12:00:00Z"
  annotations: {kube-gc/keep: "true"}
---
apiVersion: v1
kind: Namespace
metadata: {name: pr-5, uid: previews-8, creationTimestamp: "2025-12-31T12:00:00Z", labels: {environment: preview}}
---
apiVersion: v1
kind: Pod
metadata:
  name: etl-driver
  namespace: pr-5
  uid: previews-9
  creationTimestamp: "2025-12-31T12:00:00Z"
  labels: {spark-role: driver, spark-app-name: etl}
status:
  phase: Succeeded
  containerStatuses:
    - {name: spark-kubernetes-driver, state: {terminated: {exitCode: 0, finishedAt: "2026-02-28T12:00:00Z"}}}
---
apiVersion: v1
kind: Namespace
metadata:
  name: pr-6
  uid: previews-10
  creationTimestamp: "2025-12-31T12:00:00Z"
  labels: {environment: preview, argocd.argoproj.io/instance: pr-6}
