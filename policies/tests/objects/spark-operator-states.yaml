# Kubeflow's operator: one application for each state. All have a terminationTime.
---
apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata: {name: completed, namespace: data, uid: states-1, creationTimestamp: "2025-12-31T12:00:00Z"}
status: {applicationState: {state: COMPLETED}, terminationTime: "2026-02-22T12:00:00Z"}
---
apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata: {name: failed, namespace: data, uid: states-2, creationTimestamp: "2025-12-31T12:00:00Z"}
status: {applicationState: {state: FAILED}, terminationTime: "2026-01-30T12:00:00Z"}
---
apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata: {name: failed-lately, namespace: data, uid: states-3, creationTimestamp: "2025-12-31T12:00:00Z"}
status: {applicationState: {state: FAILED}, terminationTime: "2026-01-31T12:00:00Z"}
---
apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata: {name: succeeding, namespace: data, uid: states-4, creationTimestamp: "2025-12-31T12:00:00Z"}
status: {applicationState: {state: SUCCEEDING}, terminationTime: "2026-01-20T12:00:00Z"}
---
apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata: {name: failing, namespace: data, uid: states-5, creationTimestamp: "2025-12-31T12:00:00Z"}
status: {applicationState: {state: FAILING}, terminationTime: "2026-01-20T12:00:00Z"}
---
apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata: {name: submission-failed, namespace: data, uid: states-6, creationTimestamp: "2025-12-31T12:00:00Z"}
status: {applicationState: {state: SUBMISSION_FAILED}, terminationTime: "2026-01-20T12:00:00Z"}
---
apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata: {name: pending-rerun, namespace: data, uid: states-7, creationTimestamp: "2025-12-31T12:00:00Z"}
status: {applicationState: {state: PENDING_RERUN}, terminationTime: "2026-01-20T12:00:00Z"}
---
# The operator has not seen it yet.
apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata: {name: new, namespace: data, uid: states-8, creationTimestamp: "2025-12-31T12:00:00Z"}
