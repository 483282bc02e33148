# A Job that waits in its queue, what it will need, and one ConfigMap that it will not.
---
apiVersion: batch.volcano.sh/v1alpha1
kind: Job
metadata: {name: queued, namespace: hpc, uid: volcano-queued-1, creationTimestamp: "2025-12-01T12:00:00Z"}
spec:
  tasks:
    - template:
        spec:
          containers:
            - name: main
              envFrom: [{configMapRef: {name: settings}}]
              env: [{name: TOKEN, valueFrom: {secretKeyRef: {name: token, key: token}}}]
          volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
status: {state: {phase: Pending}}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
  namespace: hpc
  uid: volcano-queued-2
  creationTimestamp: "2025-12-01T12:00:00Z"
  annotations: {kube-gc/ttl: 1d}
---
apiVersion: v1
kind: Secret
metadata:
  name: token
  namespace: hpc
  uid: volcano-queued-3
  creationTimestamp: "2025-12-01T12:00:00Z"
  annotations: {kube-gc/ttl: 1d}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data
  namespace: hpc
  uid: volcano-queued-4
  creationTimestamp: "2025-12-01T12:00:00Z"
  annotations: {kube-gc/ttl: 1d}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: spare
  namespace: hpc
  uid: volcano-queued-5
  creationTimestamp: "2025-12-01T12:00:00Z"
  annotations: {kube-gc/ttl: 1d}
