---
apiVersion: v1
kind: Namespace
metadata:
  name: review-12
  uid: review-12
  creationTimestamp: 2026-01-01T00:00:00Z
  annotations:
    janitor/ttl: "7d"
    kube-gc/noticed: "review-12@2026-02-28T00:00:00Z"
---
apiVersion: v1
kind: Pod
metadata:
  name: web
  namespace: review-12
  uid: web
  creationTimestamp: 2026-01-01T00:00:00Z
status: {phase: Running}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: demo
  namespace: shop
  uid: demo
  creationTimestamp: 2026-01-01T00:00:00Z
  labels: {cleanup.kyverno.io/ttl: "2026-02-01"}
  annotations:
    kube-gc/noticed: "demo@2026-02-28T00:00:00Z"
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: refreshed
  namespace: shop
  uid: refreshed
  creationTimestamp: 2026-01-01T00:00:00Z
  annotations:
    k8s-ttl-controller.twin.sh/ttl: "7d"
    k8s-ttl-controller.twin.sh/refreshed-at: "2026-02-27T00:00:00Z"
---
# To kube-janitor, zero means never.
apiVersion: v1
kind: ConfigMap
metadata:
  name: zero
  namespace: shop
  uid: zero
  creationTimestamp: 2026-01-01T00:00:00Z
  annotations:
    janitor/ttl: "0d"
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: unwarned
  namespace: shop
  uid: unwarned
  creationTimestamp: 2026-01-01T00:00:00Z
  annotations:
    janitor/expires: "2026-02-01"
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: garbled
  namespace: shop
  uid: garbled
  creationTimestamp: 2026-01-01T00:00:00Z
  annotations:
    janitor/ttl: "1 month"
