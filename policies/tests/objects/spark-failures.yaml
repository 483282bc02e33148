# Drivers that failed more than a week ago: four of etl, and two of report.
---
apiVersion: v1
kind: Pod
metadata:
  name: etl-1-driver
  namespace: data
  uid: failures-1
  creationTimestamp: "2025-12-31T12:00:00Z"
  labels: {spark-role: driver, spark-app-name: etl}
status:
  phase: Failed
  containerStatuses:
    - {name: spark-kubernetes-driver, state: {terminated: {exitCode: 1, finishedAt: "2026-02-18T12:00:00Z"}}}
---
apiVersion: v1
kind: Pod
metadata:
  name: etl-2-driver
  namespace: data
  uid: failures-2
  creationTimestamp: "2025-12-31T12:00:00Z"
  labels: {spark-role: driver, spark-app-name: etl}
status:
  phase: Failed
  containerStatuses:
    - {name: spark-kubernetes-driver, state: {terminated: {exitCode: 1, finishedAt: "2026-02-19T12:00:00Z"}}}
---
apiVersion: v1
kind: Pod
metadata:
  name: etl-3-driver
  namespace: data
  uid: failures-3
  creationTimestamp: "2025-12-31T12:00:00Z"
  labels: {spark-role: driver, spark-app-name: etl}
status:
  phase: Failed
  containerStatuses:
    - {name: spark-kubernetes-driver, state: {terminated: {exitCode: 1, finishedAt: "2026-02-20T12:00:00Z"}}}
---
apiVersion: v1
kind: Pod
metadata:
  name: etl-4-driver
  namespace: data
  uid: failures-4
  creationTimestamp: "2025-12-31T12:00:00Z"
  labels: {spark-role: driver, spark-app-name: etl}
status:
  phase: Failed
  containerStatuses:
    - {name: spark-kubernetes-driver, state: {terminated: {exitCode: 1, finishedAt: "2026-02-21T12:00:00Z"}}}
---
apiVersion: v1
kind: Pod
metadata:
  name: report-1-driver
  namespace: data
  uid: failures-5
  creationTimestamp: "2025-12-31T12:00:00Z"
  labels: {spark-role: driver, spark-app-name: report}
status:
  phase: Failed
  containerStatuses:
    - {name: spark-kubernetes-driver, state: {terminated: {exitCode: 1, finishedAt: "2026-01-29T12:00:00Z"}}}
---
apiVersion: v1
kind: Pod
metadata:
  name: report-2-driver
  namespace: data
  uid: failures-6
  creationTimestamp: "2025-12-31T12:00:00Z"
  labels: {spark-role: driver, spark-app-name: report}
status:
  phase: Failed
  containerStatuses:
    - {name: spark-kubernetes-driver, state: {terminated: {exitCode: 1, finishedAt: "2026-01-31T12:00:00Z"}}}
