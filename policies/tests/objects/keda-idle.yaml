# A ScaledJob with no Job, what it will need, and one ConfigMap that it will not.
---
apiVersion: keda.sh/v1alpha1
kind: ScaledJob
metadata: {name: idle, namespace: queue, uid: keda-idle-1, creationTimestamp: "2025-12-01T12:00:00Z"}
spec:
  jobTargetRef:
    template:
      spec:
        containers:
          - name: main
            envFrom: [{configMapRef: {name: settings}}]
            env: [{name: TOKEN, valueFrom: {secretKeyRef: {name: token, key: token}}}]
        volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
  namespace: queue
  uid: keda-idle-2
  creationTimestamp: "2025-12-01T12:00:00Z"
  annotations: {kube-gc/ttl: 1d}
---
apiVersion: v1
kind: Secret
metadata:
  name: token
  namespace: queue
  uid: keda-idle-3
  creationTimestamp: "2025-12-01T12:00:00Z"
  annotations: {kube-gc/ttl: 1d}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data
  namespace: queue
  uid: keda-idle-4
  creationTimestamp: "2025-12-01T12:00:00Z"
  annotations: {kube-gc/ttl: 1d}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: spare
  namespace: queue
  uid: keda-idle-5
  creationTimestamp: "2025-12-01T12:00:00Z"
  annotations: {kube-gc/ttl: 1d}
