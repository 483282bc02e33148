# A release in its post-delete hooks, recorded by Helm's ConfigMap driver.
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: sh.helm.release.v1.yunikorn.v1
  namespace: yunikorn
  uid: uninstalling-1
  creationTimestamp: "2025-12-31T12:00:00Z"
  labels: {owner: helm, name: yunikorn, status: uninstalling, version: "1"}
