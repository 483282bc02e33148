# A failed release, which may be serving, recorded by Flux in its own namespace.
---
apiVersion: v1
kind: Secret
metadata:
  name: sh.helm.release.v1.yunikorn.v9
  namespace: flux-system
  uid: failed-1
  creationTimestamp: "2025-12-31T12:00:00Z"
  labels: {owner: helm, name: yunikorn, status: uninstalled, version: "9"}
---
apiVersion: v1
kind: Secret
metadata:
  name: sh.helm.release.v1.yunikorn.v10
  namespace: flux-system
  uid: failed-2
  creationTimestamp: "2025-12-31T12:00:00Z"
  labels: {owner: helm, name: yunikorn, status: failed, version: "10"}
