# Only the admission controller is left.
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: yunikorn-admission-controller
  namespace: yunikorn
  uid: admission-1
  creationTimestamp: "2025-12-31T12:00:00Z"
