# A suspended RayJob, what it will need, and one ConfigMap that it will not.
---
apiVersion: ray.io/v1
kind: RayJob
metadata: {name: queued, namespace: ml, uid: ray-suspended-1, creationTimestamp: "2025-12-01T12:00:00Z"}
spec:
  suspend: true
  rayClusterSpec:
    workerGroupSpecs:
      - template:
          spec:
            containers:
              - name: main
                envFrom: [{configMapRef: {name: settings}}]
                env: [{name: TOKEN, valueFrom: {secretKeyRef: {name: token, key: token}}}]
            volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
status: {jobDeploymentStatus: Suspended}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
  namespace: ml
  uid: ray-suspended-2
  creationTimestamp: "2025-12-01T12:00:00Z"
  annotations: {kube-gc/ttl: 1d}
---
apiVersion: v1
kind: Secret
metadata:
  name: token
  namespace: ml
  uid: ray-suspended-3
  creationTimestamp: "2025-12-01T12:00:00Z"
  annotations: {kube-gc/ttl: 1d}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data
  namespace: ml
  uid: ray-suspended-4
  creationTimestamp: "2025-12-01T12:00:00Z"
  annotations: {kube-gc/ttl: 1d}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: spare
  namespace: ml
  uid: ray-suspended-5
  creationTimestamp: "2025-12-01T12:00:00Z"
  annotations: {kube-gc/ttl: 1d}
