# Claims, and a client-mode ConfigMap, that carry Spark's labels.
---
apiVersion: v1
kind: Pod
metadata:
  name: live-driver
  namespace: data
  uid: claims-1
  creationTimestamp: "2025-12-31T12:00:00Z"
  labels: {spark-role: driver, spark-app-name: live, spark-app-selector: spark-live}
status: {phase: Running}
---
# Idle, but in a running driver's reuse pool.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: live-exec-1-pvc-0
  namespace: data
  uid: claims-2
  creationTimestamp: "2025-12-31T12:00:00Z"
  labels: {spark-app-selector: spark-live}
  ownerReferences: [{apiVersion: v1, kind: Pod, name: live-driver, uid: claims-1, controller: true}]
---
apiVersion: v1
kind: Pod
metadata:
  name: done-driver
  namespace: data
  uid: claims-3
  creationTimestamp: "2025-12-31T12:00:00Z"
  labels: {spark-role: driver, spark-app-name: done, spark-app-selector: spark-done}
status:
  phase: Succeeded
  containerStatuses:
    - {name: spark-kubernetes-driver, state: {terminated: {exitCode: 0, finishedAt: "2026-03-01T10:00:00Z"}}}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: done-exec-1-pvc-0
  namespace: data
  uid: claims-4
  creationTimestamp: "2025-12-31T12:00:00Z"
  labels: {spark-app-selector: spark-done}
  ownerReferences: [{apiVersion: v1, kind: Pod, name: done-driver, uid: claims-3, controller: true}]
---
# No owner, but its application still has a pod.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: done-driver-pvc-0
  namespace: data
  uid: claims-5
  creationTimestamp: "2025-12-31T12:00:00Z"
  labels: {spark-app-selector: spark-done}
---
# Named by the user, and labelled by Spark.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: checkpoints
  namespace: data
  uid: claims-6
  creationTimestamp: "2025-12-31T12:00:00Z"
  labels: {spark-app-selector: spark-done}
  ownerReferences: [{apiVersion: v1, kind: Pod, name: done-driver, uid: claims-3, controller: true}]
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: gone-exec-12-pvc-0
  namespace: data
  uid: claims-7
  creationTimestamp: "2025-12-31T12:00:00Z"
  labels: {spark-app-selector: spark-gone}
---
# Named by the user, and labelled by an application that is gone.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: warehouse
  namespace: data
  uid: claims-8
  creationTimestamp: "2025-12-31T12:00:00Z"
  labels: {spark-app-selector: spark-gone}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: notebook-conf-map
  namespace: data
  uid: claims-9
  creationTimestamp: "2025-12-31T12:00:00Z"
  labels: {spark-role: executor, spark-app-selector: spark-notebook}
