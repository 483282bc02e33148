# Kubeflow's operator: applications with what they own.
---
apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata: {name: done, namespace: data, uid: trees-1, creationTimestamp: "2025-12-31T12:00:00Z"}
status: {applicationState: {state: COMPLETED}, terminationTime: "2026-02-21T12:00:00Z"}
---
apiVersion: v1
kind: Pod
metadata:
  name: done-driver
  namespace: data
  uid: trees-2
  creationTimestamp: "2025-12-31T12:00:00Z"
  labels: {spark-role: driver, spark-app-name: done}
  ownerReferences:
    - {apiVersion: sparkoperator.k8s.io/v1beta2, kind: SparkApplication, name: done, uid: trees-1, controller: true}
status:
  phase: Succeeded
  containerStatuses:
    - {name: spark-kubernetes-driver, state: {terminated: {exitCode: 0, finishedAt: "2026-02-21T12:00:00Z"}}}
---
apiVersion: v1
kind: Service
metadata:
  name: done-ui-svc
  namespace: data
  uid: trees-3
  creationTimestamp: "2025-12-31T12:00:00Z"
  ownerReferences:
    - {apiVersion: sparkoperator.k8s.io/v1beta2, kind: SparkApplication, name: done, uid: trees-1, controller: true}
---
# Owned by the driver and by the application.
apiVersion: v1
kind: Pod
metadata:
  name: done-exec-1
  namespace: data
  uid: trees-4
  creationTimestamp: "2025-12-31T12:00:00Z"
  labels: {spark-role: executor}
  ownerReferences:
    - {apiVersion: v1, kind: Pod, name: done-driver, uid: trees-2, controller: true}
    - {apiVersion: sparkoperator.k8s.io/v1beta2, kind: SparkApplication, name: done, uid: trees-1}
status:
  phase: Succeeded
  containerStatuses: [{name: main, state: {terminated: {exitCode: 0, finishedAt: "2026-02-21T12:00:00Z"}}}]
---
# Without its driver it would fail, and perhaps run again.
apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata: {name: failing, namespace: data, uid: trees-5, creationTimestamp: "2025-12-31T12:00:00Z"}
status: {applicationState: {state: FAILING}, terminationTime: "2026-01-20T12:00:00Z"}
---
apiVersion: v1
kind: Pod
metadata:
  name: failing-driver
  namespace: data
  uid: trees-6
  creationTimestamp: "2025-12-31T12:00:00Z"
  labels: {spark-role: driver, spark-app-name: failing}
  ownerReferences:
    - {apiVersion: sparkoperator.k8s.io/v1beta2, kind: SparkApplication, name: failing, uid: trees-5, controller: true}
status:
  phase: Failed
  containerStatuses:
    - {name: spark-kubernetes-driver, state: {terminated: {exitCode: 1, finishedAt: "2026-01-20T12:00:00Z"}}}
---
apiVersion: v1
kind: Secret
metadata:
  name: failing-keytab
  namespace: data
  uid: trees-7
  creationTimestamp: "2025-12-31T12:00:00Z"
  ownerReferences: [{apiVersion: v1, kind: Pod, name: failing-driver, uid: trees-6, controller: true}]
---
# It does not set `controller` in its references.
apiVersion: sparkoperator.k8s.io/v1beta2
kind: ScheduledSparkApplication
metadata: {name: nightly, namespace: data, uid: trees-8, creationTimestamp: "2025-12-31T12:00:00Z"}
---
apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata:
  name: nightly-1
  namespace: data
  uid: trees-9
  creationTimestamp: "2025-12-31T12:00:00Z"
  ownerReferences:
    - {apiVersion: sparkoperator.k8s.io/v1beta2, kind: ScheduledSparkApplication, name: nightly, uid: trees-8}
status: {applicationState: {state: COMPLETED}, terminationTime: "2026-01-20T12:00:00Z"}
---
apiVersion: v1
kind: Pod
metadata:
  name: nightly-1-driver
  namespace: data
  uid: trees-10
  creationTimestamp: "2025-12-31T12:00:00Z"
  labels: {spark-role: driver, spark-app-name: nightly-1}
  ownerReferences:
    - apiVersion: sparkoperator.k8s.io/v1beta2
      kind: SparkApplication
      name: nightly-1
      uid: trees-9
      controller: true
status:
  phase: Succeeded
  containerStatuses:
    - {name: spark-kubernetes-driver, state: {terminated: {exitCode: 0, finishedAt: "2026-01-20T12:00:00Z"}}}
