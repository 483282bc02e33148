# Drivers in phase Running, each with a sidecar.
---
# Spark ended eight days ago.
apiVersion: v1
kind: Pod
metadata:
  name: done-driver
  namespace: data
  uid: sidecars-1
  creationTimestamp: "2025-12-31T12:00:00Z"
  labels: {spark-role: driver, spark-app-name: done}
spec: {restartPolicy: Never, containers: [{name: spark-kubernetes-driver}, {name: proxy}]}
status:
  phase: Running
  containerStatuses:
    - {name: spark-kubernetes-driver, state: {terminated: {exitCode: 0, finishedAt: "2026-02-21T12:00:00Z"}}}
    - {name: proxy, state: {running: {}}}
---
# It is the sidecar that ended.
apiVersion: v1
kind: Pod
metadata:
  name: busy-driver
  namespace: data
  uid: sidecars-2
  creationTimestamp: "2025-12-31T12:00:00Z"
  labels: {spark-role: driver, spark-app-name: busy}
spec: {restartPolicy: Never, containers: [{name: spark-kubernetes-driver}, {name: proxy}]}
status:
  phase: Running
  containerStatuses:
    - {name: spark-kubernetes-driver, state: {running: {}}}
    - {name: proxy, state: {terminated: {exitCode: 0, finishedAt: "2026-02-21T12:00:00Z"}}}
---
# The kubelet will start Spark again.
apiVersion: v1
kind: Pod
metadata:
  name: retrying-driver
  namespace: data
  uid: sidecars-3
  creationTimestamp: "2025-12-31T12:00:00Z"
  labels: {spark-role: driver, spark-app-name: retrying}
spec: {restartPolicy: OnFailure, containers: [{name: spark-kubernetes-driver}, {name: proxy}]}
status:
  phase: Running
  containerStatuses:
    - {name: spark-kubernetes-driver, state: {terminated: {exitCode: 1, finishedAt: "2026-01-20T12:00:00Z"}}}
    - {name: proxy, state: {running: {}}}
