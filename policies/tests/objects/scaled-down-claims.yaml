---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: db, namespace: shop, uid: db, creationTimestamp: 2026-01-01T00:00:00Z}
spec: {replicas: 2, volumeClaimTemplates: [{metadata: {name: data}}]}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data-db-0
  namespace: shop
  uid: data-db-0
  creationTimestamp: 2026-01-01T00:00:00Z
  annotations: {kube-gc/noticed: "data-db-0@2026-02-10T00:00:00Z"}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data-db-1
  namespace: shop
  uid: data-db-1
  creationTimestamp: 2026-01-01T00:00:00Z
  annotations: {kube-gc/noticed: "data-db-1@2026-02-10T00:00:00Z"}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data-db-2
  namespace: shop
  uid: data-db-2
  creationTimestamp: 2026-01-01T00:00:00Z
  annotations: {kube-gc/noticed: "data-db-2@2026-02-10T00:00:00Z"}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data-db-3
  namespace: shop
  uid: data-db-3
  creationTimestamp: 2026-01-01T00:00:00Z
  annotations: {kube-gc/noticed: "data-db-3@2026-02-10T00:00:00Z"}
---
# It is still shutting down.
apiVersion: v1
kind: Pod
metadata: {name: db-3, namespace: shop, uid: db-3, creationTimestamp: 2026-01-01T00:00:00Z}
spec: {volumes: [{name: data, persistentVolumeClaim: {claimName: data-db-3}}]}
status: {phase: Running}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: off, namespace: shop, uid: off, creationTimestamp: 2026-01-01T00:00:00Z}
spec: {replicas: 0, volumeClaimTemplates: [{metadata: {name: data}}]}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data-off-1
  namespace: shop
  uid: data-off-1
  creationTimestamp: 2026-01-01T00:00:00Z
  annotations: {kube-gc/noticed: "data-off-1@2026-02-10T00:00:00Z"}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: moved, namespace: shop, uid: moved, creationTimestamp: 2026-01-01T00:00:00Z}
spec: {replicas: 1, ordinals: {start: 5}, volumeClaimTemplates: [{metadata: {name: data}}]}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data-moved-5
  namespace: shop
  uid: data-moved-5
  creationTimestamp: 2026-01-01T00:00:00Z
  annotations: {kube-gc/noticed: "data-moved-5@2026-02-10T00:00:00Z"}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: auto, namespace: shop, uid: auto, creationTimestamp: 2026-01-01T00:00:00Z}
spec: {replicas: 1, volumeClaimTemplates: [{metadata: {name: data}}]}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data-auto-1
  namespace: shop
  uid: data-auto-1
  creationTimestamp: 2026-01-01T00:00:00Z
  annotations: {kube-gc/noticed: "data-auto-1@2026-02-10T00:00:00Z"}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: auto, namespace: shop, uid: hpa, creationTimestamp: 2026-01-01T00:00:00Z}
spec: {scaleTargetRef: {apiVersion: apps/v1, kind: StatefulSet, name: auto}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: queue, namespace: shop, uid: queue, creationTimestamp: 2026-01-01T00:00:00Z}
spec: {replicas: 1, volumeClaimTemplates: [{metadata: {name: data}}]}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data-queue-1
  namespace: shop
  uid: data-queue-1
  creationTimestamp: 2026-01-01T00:00:00Z
  annotations: {kube-gc/noticed: "data-queue-1@2026-02-10T00:00:00Z"}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: queue, namespace: shop, uid: keda, creationTimestamp: 2026-01-01T00:00:00Z}
spec: {scaleTargetRef: {kind: StatefulSet, name: queue}}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: export-2025
  namespace: shop
  uid: export-2025
  creationTimestamp: 2026-01-01T00:00:00Z
  annotations: {kube-gc/noticed: "export-2025@2026-02-10T00:00:00Z"}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: pg, namespace: shop, uid: pg, creationTimestamp: 2026-01-01T00:00:00Z}
spec: {replicas: 1, selector: {matchLabels: {app: pg}}, volumeClaimTemplates: [{metadata: {name: data}}]}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data-pg-1
  namespace: shop
  uid: data-pg-1
  creationTimestamp: 2026-01-01T00:00:00Z
  labels: {app: pg}
  annotations: {kube-gc/noticed: "data-pg-1@2026-02-10T00:00:00Z"}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data-pg-14
  namespace: shop
  uid: data-pg-14
  creationTimestamp: 2026-01-01T00:00:00Z
  labels: {purpose: backup}
  annotations: {kube-gc/noticed: "data-pg-14@2026-02-10T00:00:00Z"}
