# Objects with expiry marks.
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: expired
  namespace: dev
  uid: marked-1
  creationTimestamp: "2026-02-28T00:00:00Z"
  annotations: {kube-gc/ttl: "36h"}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: dated
  namespace: dev
  uid: marked-2
  creationTimestamp: "2025-12-31T12:00:00Z"
  labels: {kube-gc/expires: "2026-03-01"}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: tomorrow
  namespace: dev
  uid: marked-3
  creationTimestamp: "2025-12-31T12:00:00Z"
  annotations: {kube-gc/expires: "2026-03-02"}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: unmarked, namespace: dev, uid: marked-4, creationTimestamp: "2025-12-31T12:00:00Z"}
---
# spark.yaml would keep it a day.
apiVersion: v1
kind: Pod
metadata:
  name: executor
  namespace: dev
  uid: marked-5
  creationTimestamp: "2025-12-31T12:00:00Z"
  labels: {spark-role: executor}
  annotations: {kube-gc/ttl: "1h"}
status:
  phase: Failed
  containerStatuses: [{name: main, state: {terminated: {exitCode: 1, finishedAt: "2026-03-01T10:00:00Z"}}}]
---
# The catch-all would have taken it by now.
apiVersion: v1
kind: Pod
metadata:
  name: longer
  namespace: dev
  uid: marked-6
  creationTimestamp: "2025-12-31T12:00:00Z"
  annotations: {kube-gc/ttl: "3d"}
status:
  phase: Succeeded
  containerStatuses: [{name: main, state: {terminated: {exitCode: 0, finishedAt: "2026-02-27T12:00:00Z"}}}]
---
apiVersion: v1
kind: Pod
metadata:
  name: etl-driver
  namespace: dev
  uid: marked-7
  creationTimestamp: "2025-12-31T12:00:00Z"
  labels: {spark-role: driver, spark-app-name: etl}
  annotations: {kube-gc/ttl: "1h"}
status:
  phase: Succeeded
  containerStatuses:
    - {name: spark-kubernetes-driver, state: {terminated: {exitCode: 0, finishedAt: "2026-03-01T10:00:00Z"}}}
---
apiVersion: v1
kind: Pod
metadata:
  name: busy
  namespace: dev
  uid: marked-8
  creationTimestamp: "2025-12-31T12:00:00Z"
  annotations: {kube-gc/expires: "2026-02-01"}
spec: {imagePullSecrets: [{name: registry}]}
status: {phase: Running}
---
apiVersion: v1
kind: Secret
metadata:
  name: registry
  namespace: dev
  uid: marked-9
  creationTimestamp: "2025-12-31T12:00:00Z"
  annotations: {kube-gc/ttl: "1d"}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: demo
  namespace: dev
  uid: marked-10
  creationTimestamp: "2025-12-31T12:00:00Z"
  annotations: {kube-gc/ttl: "1d"}
---
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  name: demo-1
  namespace: dev
  uid: marked-11
  creationTimestamp: "2025-12-31T12:00:00Z"
  ownerReferences: [{apiVersion: apps/v1, kind: Deployment, name: demo, uid: marked-10, controller: true}]
---
apiVersion: v1
kind: Pod
metadata:
  name: demo-1-a
  namespace: dev
  uid: marked-12
  creationTimestamp: "2025-12-31T12:00:00Z"
  ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: demo-1, uid: marked-11, controller: true}]
status: {phase: Running}
