# Executor ConfigMaps of applications that have no driver pod.
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: gone-conf-map
  namespace: data
  uid: mode-1
  creationTimestamp: "2025-12-31T12:00:00Z"
  labels: {spark-role: executor, spark-app-selector: spark-gone}
---
# The same application id, in another namespace.
apiVersion: v1
kind: Pod
metadata:
  name: namesake-exec-1
  namespace: other
  uid: mode-2
  creationTimestamp: "2025-12-31T12:00:00Z"
  labels: {spark-role: executor, spark-app-selector: spark-gone}
status: {phase: Running}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: busy-conf-map
  namespace: data
  uid: mode-3
  creationTimestamp: "2025-12-31T12:00:00Z"
  labels: {spark-role: executor, spark-app-selector: spark-busy}
---
apiVersion: v1
kind: Pod
metadata:
  name: busy-exec-1
  namespace: data
  uid: mode-4
  creationTimestamp: "2025-12-31T12:00:00Z"
  labels: {spark-role: executor, spark-app-selector: spark-busy}
status: {phase: Running}
---
# Alive, with no executor just now.
apiVersion: v1
kind: ConfigMap
metadata:
  name: idle-conf-map
  namespace: data
  uid: mode-5
  creationTimestamp: "2026-02-27T12:00:00Z"
  labels: {spark-role: executor, spark-app-selector: spark-idle}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: ended-conf-map
  namespace: data
  uid: mode-6
  creationTimestamp: "2025-12-31T12:00:00Z"
  labels: {spark-role: executor, spark-app-selector: spark-ended}
---
apiVersion: v1
kind: Pod
metadata:
  name: ended-exec-1
  namespace: data
  uid: mode-7
  creationTimestamp: "2025-12-31T12:00:00Z"
  labels: {spark-role: executor, spark-app-selector: spark-ended}
status:
  phase: Failed
  containerStatuses: [{name: main, state: {terminated: {exitCode: 1, finishedAt: "2026-03-01T10:00:00Z"}}}]
