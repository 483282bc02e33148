# Pending pods of Kueue, whose gate has been lifted, and one that Airflow has given up on.
apiVersion: v1
kind: Pod
metadata:
  name: just-admitted
  namespace: ci
  uid: just-admitted
  creationTimestamp: 2026-02-01T00:00:00Z
  labels: {kueue.x-k8s.io/managed: "true"}
spec: {}
status:
  phase: Pending
  conditions: [{type: PodScheduled, status: "False", lastTransitionTime: "2026-02-01T00:00:00Z"}]
---
apiVersion: v1
kind: Pod
metadata:
  name: just-scheduled
  namespace: ci
  uid: just-scheduled
  creationTimestamp: 2026-02-01T00:00:00Z
  labels: {kueue.x-k8s.io/managed: "true"}
spec: {nodeName: node}
status:
  phase: Pending
  conditions: [{type: PodScheduled, status: "True", lastTransitionTime: "2026-03-01T11:00:00Z"}]
---
apiVersion: v1
kind: Pod
metadata:
  name: scheduled-long-ago
  namespace: ci
  uid: scheduled-long-ago
  creationTimestamp: 2026-02-01T00:00:00Z
  labels: {kueue.x-k8s.io/managed: "true"}
spec: {nodeName: node}
status:
  phase: Pending
  conditions: [{type: PodScheduled, status: "True", lastTransitionTime: "2026-02-20T00:00:00Z"}]
---
apiVersion: v1
kind: Pod
metadata:
  name: given-up
  namespace: ci
  uid: given-up
  creationTimestamp: 2026-02-01T00:00:00Z
  labels: {dag_id: etl, already_checked: "True"}
spec: {}
status:
  phase: Pending
