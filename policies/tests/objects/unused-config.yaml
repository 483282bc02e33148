---
apiVersion: v1
kind: ConfigMap
metadata:
  name: env-7b4m9fk2tc
  namespace: shop
  uid: env-7b4m9fk2tc
  creationTimestamp: 2026-01-01T00:00:00Z
  annotations:
    kube-gc/unused-since: "env-7b4m9fk2tc@2026-02-01T00:00:00Z"
    kube-gc/noticed: "env-7b4m9fk2tc@2026-02-10T00:00:00Z"
---
apiVersion: v1
kind: Secret
metadata:
  name: keys-h8d5g6cmb2
  namespace: shop
  uid: keys-h8d5g6cmb2
  creationTimestamp: 2026-01-01T00:00:00Z
  annotations:
    kube-gc/unused-since: "keys-h8d5g6cmb2@2026-02-01T00:00:00Z"
---
# Seen unused for the first time.
apiVersion: v1
kind: ConfigMap
metadata:
  name: env-2dt9c8h4k5
  namespace: shop
  uid: env-2dt9c8h4k5
  creationTimestamp: 2026-01-01T00:00:00Z
---
# A rollback needs it.
apiVersion: v1
kind: ConfigMap
metadata:
  name: env-5f6g7h8k9m
  namespace: shop
  uid: env-5f6g7h8k9m
  creationTimestamp: 2026-01-01T00:00:00Z
  annotations:
    kube-gc/unused-since: "env-5f6g7h8k9m@2026-02-01T00:00:00Z"
    kube-gc/noticed: "env-5f6g7h8k9m@2026-02-10T00:00:00Z"
---
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  name: web-1
  namespace: shop
  uid: web-1
  creationTimestamp: 2026-01-01T00:00:00Z
spec:
  replicas: 0
  template: {spec: {containers: [{name: web, envFrom: [{configMapRef: {name: env-5f6g7h8k9m}}]}]}}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: env-bbccddffgg
  namespace: shop
  uid: env-bbccddffgg
  creationTimestamp: 2026-01-01T00:00:00Z
  labels: {kustomize.toolkit.fluxcd.io/name: "apps"}
  annotations:
    kube-gc/unused-since: "env-bbccddffgg@2026-02-01T00:00:00Z"
    kube-gc/noticed: "env-bbccddffgg@2026-02-10T00:00:00Z"
---
# Ten letters, but no hash.
apiVersion: v1
kind: ConfigMap
metadata:
  name: grafana-dashboards
  namespace: shop
  uid: grafana-dashboards
  creationTimestamp: 2026-01-01T00:00:00Z
  annotations:
    kube-gc/unused-since: "grafana-dashboards@2026-02-01T00:00:00Z"
    kube-gc/noticed: "grafana-dashboards@2026-02-10T00:00:00Z"
