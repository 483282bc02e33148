---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  namespace: shop
  uid: web
  creationTimestamp: 2026-01-01T00:00:00Z
---
# The current one, after a rollback, with the Deployment scaled to zero.
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  name: web-1
  namespace: shop
  uid: web-1
  creationTimestamp: 2026-01-01T00:00:00Z
  annotations:
    deployment.kubernetes.io/desired-replicas: "0"
    deployment.kubernetes.io/revision: "9"
    kube-gc/noticed: "web-1@2026-02-20T00:00:00Z"
  ownerReferences: [{apiVersion: apps/v1, kind: Deployment, name: web, uid: web, controller: true}]
spec: {replicas: 0}
---
# It was rolled back to.
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  name: web-2
  namespace: shop
  uid: web-2
  creationTimestamp: 2026-01-02T00:00:00Z
  annotations:
    deployment.kubernetes.io/revision-history: "2"
    kube-gc/noticed: "web-2@2026-02-20T00:00:00Z"
  ownerReferences: [{apiVersion: apps/v1, kind: Deployment, name: web, uid: web, controller: true}]
spec: {replicas: 0}
---
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  name: web-3
  namespace: shop
  uid: web-3
  creationTimestamp: 2026-01-03T00:00:00Z
  annotations:
    kube-gc/noticed: "web-3@2026-02-20T00:00:00Z"
  ownerReferences: [{apiVersion: apps/v1, kind: Deployment, name: web, uid: web, controller: true}]
spec: {replicas: 0}
---
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  name: web-4
  namespace: shop
  uid: web-4
  creationTimestamp: 2026-01-04T00:00:00Z
  annotations:
    kube-gc/noticed: "web-4@2026-02-20T00:00:00Z"
  ownerReferences: [{apiVersion: apps/v1, kind: Deployment, name: web, uid: web, controller: true}]
spec: {replicas: 0}
---
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  name: web-5
  namespace: shop
  uid: web-5
  creationTimestamp: 2026-01-05T00:00:00Z
  annotations:
    kube-gc/noticed: "web-5@2026-02-20T00:00:00Z"
  ownerReferences: [{apiVersion: apps/v1, kind: Deployment, name: web, uid: web, controller: true}]
spec: {replicas: 0}
---
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  name: web-6
  namespace: shop
  uid: web-6
  creationTimestamp: 2026-01-06T00:00:00Z
  annotations:
    kube-gc/noticed: "web-6@2026-02-20T00:00:00Z"
  ownerReferences: [{apiVersion: apps/v1, kind: Deployment, name: web, uid: web, controller: true}]
spec: {replicas: 0}
