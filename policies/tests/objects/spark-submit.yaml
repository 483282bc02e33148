# Two applications started by spark-submit. etl succeeded at 11:00; stream is still running.
---
apiVersion: v1
kind: Pod
metadata:
  name: etl-driver
  namespace: data
  uid: submit-1
  creationTimestamp: "2026-03-01T10:00:00Z"
  labels: {spark-role: driver, spark-app-name: etl}
status:
  phase: Succeeded
  containerStatuses:
    - {name: spark-kubernetes-driver, state: {terminated: {exitCode: 0, finishedAt: "2026-03-01T11:00:00Z"}}}
---
apiVersion: v1
kind: Service
metadata:
  name: etl-driver-svc
  namespace: data
  uid: submit-2
  creationTimestamp: "2026-03-01T10:00:00Z"
  ownerReferences: [{apiVersion: v1, kind: Pod, name: etl-driver, uid: submit-1, controller: true}]
spec: {selector: {spark-role: driver, spark-app-name: etl}}
---
apiVersion: v1
kind: Secret
metadata:
  name: etl-keytab
  namespace: data
  uid: submit-3
  creationTimestamp: "2026-03-01T10:00:00Z"
  ownerReferences: [{apiVersion: v1, kind: Pod, name: etl-driver, uid: submit-1, controller: true}]
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: etl-conf
  namespace: data
  uid: submit-4
  creationTimestamp: "2026-03-01T10:00:00Z"
  ownerReferences: [{apiVersion: v1, kind: Pod, name: etl-driver, uid: submit-1, controller: true}]
---
apiVersion: v1
kind: Pod
metadata:
  name: etl-exec-1
  namespace: data
  uid: submit-5
  creationTimestamp: "2026-03-01T10:00:00Z"
  labels: {spark-role: executor}
  ownerReferences: [{apiVersion: v1, kind: Pod, name: etl-driver, uid: submit-1, controller: true}]
status:
  phase: Succeeded
  containerStatuses: [{name: main, state: {terminated: {exitCode: 0, finishedAt: "2026-03-01T11:00:00Z"}}}]
---
apiVersion: v1
kind: Pod
metadata:
  name: etl-exec-2
  namespace: data
  uid: submit-6
  creationTimestamp: "2026-03-01T10:00:00Z"
  labels: {spark-role: executor}
  ownerReferences: [{apiVersion: v1, kind: Pod, name: etl-driver, uid: submit-1, controller: true}]
status:
  phase: Failed
  containerStatuses: [{name: main, state: {terminated: {exitCode: 1, finishedAt: "2026-03-01T11:00:00Z"}}}]
---
apiVersion: v1
kind: Pod
metadata:
  name: stream-driver
  namespace: data
  uid: submit-7
  creationTimestamp: "2025-12-31T12:00:00Z"
  labels: {spark-role: driver, spark-app-name: stream}
status: {phase: Running}
---
apiVersion: v1
kind: Service
metadata:
  name: stream-driver-svc
  namespace: data
  uid: submit-8
  creationTimestamp: "2025-12-31T12:00:00Z"
  ownerReferences: [{apiVersion: v1, kind: Pod, name: stream-driver, uid: submit-7, controller: true}]
---
apiVersion: v1
kind: Secret
metadata:
  name: stream-keytab
  namespace: data
  uid: submit-9
  creationTimestamp: "2025-12-31T12:00:00Z"
  ownerReferences: [{apiVersion: v1, kind: Pod, name: stream-driver, uid: submit-7, controller: true}]
---
apiVersion: v1
kind: Pod
metadata:
  name: stream-exec-1
  namespace: data
  uid: submit-10
  creationTimestamp: "2025-12-31T12:00:00Z"
  labels: {spark-role: executor}
  ownerReferences: [{apiVersion: v1, kind: Pod, name: stream-driver, uid: submit-7, controller: true}]
status:
  phase: Failed
  containerStatuses: [{name: main, state: {terminated: {exitCode: 1, finishedAt: "2026-02-09T12:00:00Z"}}}]
---
apiVersion: v1
kind: Pod
metadata:
  name: stream-exec-2
  namespace: data
  uid: submit-11
  creationTimestamp: "2025-12-31T12:00:00Z"
  labels: {spark-role: executor}
  ownerReferences: [{apiVersion: v1, kind: Pod, name: stream-driver, uid: submit-7, controller: true}]
status: {phase: Running}
---
# Nothing to do with Spark.
apiVersion: v1
kind: Secret
metadata: {name: registry, namespace: data, uid: submit-12, creationTimestamp: "2025-12-31T12:00:00Z"}
