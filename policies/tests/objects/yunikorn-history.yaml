# After `helm uninstall --keep-history`. A pod that mounts the ConfigMap is still running.
---
apiVersion: v1
kind: Secret
metadata:
  name: sh.helm.release.v1.yunikorn.v9
  namespace: yunikorn
  uid: history-1
  creationTimestamp: "2025-12-31T12:00:00Z"
  labels: {owner: helm, name: yunikorn, status: superseded, version: "9"}
---
apiVersion: v1
kind: Secret
metadata:
  name: sh.helm.release.v1.yunikorn.v10
  namespace: yunikorn
  uid: history-2
  creationTimestamp: "2025-12-31T12:00:00Z"
  labels: {owner: helm, name: yunikorn, status: uninstalled, version: "10"}
---
apiVersion: v1
kind: Pod
metadata: {name: yunikorn-scheduler-0, namespace: yunikorn, uid: history-3, creationTimestamp: "2025-12-31T12:00:00Z"}
spec: {serviceAccountName: yunikorn-admin, volumes: [{name: config, configMap: {name: yunikorn-configs}}]}
status: {phase: Running}
