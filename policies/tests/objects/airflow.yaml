# Airflow's pods have no owner, and its scheduler may read one long after it has finished.
---
apiVersion: v1
kind: Pod
metadata:
  name: read-soon
  namespace: airflow
  uid: airflow-1
  creationTimestamp: "2025-12-31T12:00:00Z"
  labels: {dag_id: etl, kubernetes_pod_operator: "True"}
status:
  phase: Succeeded
  containerStatuses: [{name: main, state: {terminated: {exitCode: 0, finishedAt: "2026-03-01T06:00:00Z"}}}]
---
apiVersion: v1
kind: Pod
metadata:
  name: yesterday
  namespace: airflow
  uid: airflow-2
  creationTimestamp: "2025-12-31T12:00:00Z"
  labels: {dag_id: etl, kubernetes_executor: "True"}
status:
  phase: Succeeded
  containerStatuses: [{name: main, state: {terminated: {exitCode: 0, finishedAt: "2026-02-28T12:00:00Z"}}}]
---
# The task has ended. The sidecar holds its result until Airflow fetches it.
apiVersion: v1
kind: Pod
metadata:
  name: holding-xcom
  namespace: airflow
  uid: airflow-3
  creationTimestamp: "2025-12-31T12:00:00Z"
  labels: {dag_id: etl, kubernetes_pod_operator: "True"}
spec: {restartPolicy: Never, containers: [{name: base}, {name: airflow-xcom-sidecar}]}
status:
  phase: Running
  containerStatuses:
    - {name: base, state: {terminated: {exitCode: 0, finishedAt: "2026-02-19T12:00:00Z"}}}
    - {name: airflow-xcom-sidecar, state: {running: {}}}
---
apiVersion: v1
kind: Pod
metadata:
  name: queued
  namespace: airflow
  uid: airflow-4
  creationTimestamp: "2025-12-31T12:00:00Z"
  labels: {dag_id: etl, kubernetes_pod_operator: "True"}
status: {phase: Pending}
