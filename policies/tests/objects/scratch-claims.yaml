# Claims, all but the last labelled as scratch space.
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: idle
  namespace: data
  uid: claims-1
  creationTimestamp: "2025-12-31T12:00:00Z"
  labels: {kube-gc/scratch: "true"}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: young
  namespace: data
  uid: claims-2
  creationTimestamp: "2026-02-23T12:00:00Z"
  labels: {kube-gc/scratch: "true"}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: mounted
  namespace: data
  uid: claims-3
  creationTimestamp: "2025-12-31T12:00:00Z"
  labels: {kube-gc/scratch: "true"}
---
apiVersion: v1
kind: Pod
metadata: {name: user, namespace: data, uid: claims-4, creationTimestamp: "2025-12-31T12:00:00Z"}
spec: {volumes: [{name: v, persistentVolumeClaim: {claimName: mounted}}]}
status: {phase: Running}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: cache-db-2
  namespace: data
  uid: claims-5
  creationTimestamp: "2025-12-31T12:00:00Z"
  labels: {kube-gc/scratch: "true"}
---
# Scaled to nothing, and will want its claims back.
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: db, namespace: data, uid: claims-6, creationTimestamp: "2025-12-31T12:00:00Z"}
spec: {replicas: 0, volumeClaimTemplates: [{metadata: {name: cache}}]}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: unlabelled, namespace: data, uid: claims-7, creationTimestamp: "2025-12-31T12:00:00Z"}
