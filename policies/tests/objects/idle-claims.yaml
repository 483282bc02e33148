---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: idle
  namespace: shop
  uid: idle
  creationTimestamp: 2026-01-01T00:00:00Z
  annotations:
    kube-gc/unused-since: "idle@2026-02-01T00:00:00Z"
    kube-gc/noticed: "idle@2026-02-10T00:00:00Z"
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: used-yesterday
  namespace: shop
  uid: used-yesterday
  creationTimestamp: 2026-01-01T00:00:00Z
  annotations:
    kube-gc/unused-since: "used-yesterday@2026-02-28T00:00:00Z"
---
# Newer servers record the time themselves.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: recorded
  namespace: shop
  uid: recorded
  creationTimestamp: 2026-01-01T00:00:00Z
  annotations:
    kube-gc/noticed: "recorded@2026-02-10T00:00:00Z"
status:
  conditions: [{type: Unused, status: "True", lastTransitionTime: 2026-02-01T00:00:00Z}]
---
# Its StatefulSet is scaled down.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data-db-1
  namespace: shop
  uid: data-db-1
  creationTimestamp: 2026-01-01T00:00:00Z
  annotations:
    kube-gc/unused-since: "data-db-1@2026-02-01T00:00:00Z"
    kube-gc/noticed: "data-db-1@2026-02-10T00:00:00Z"
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: db
  namespace: shop
  uid: db
  creationTimestamp: 2026-01-01T00:00:00Z
spec: {replicas: 0, volumeClaimTemplates: [{metadata: {name: data}}]}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: of-a-chart
  namespace: shop
  uid: of-a-chart
  creationTimestamp: 2026-01-01T00:00:00Z
  labels: {app.kubernetes.io/managed-by: "Helm"}
  annotations:
    kube-gc/unused-since: "of-a-chart@2026-02-01T00:00:00Z"
    kube-gc/noticed: "of-a-chart@2026-02-10T00:00:00Z"
