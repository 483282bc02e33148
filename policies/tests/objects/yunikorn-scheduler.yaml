# Installed under another release name, or by Argo CD, which leaves no record.
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: yunikorn-scheduler, namespace: scheduling, uid: scheduler-1, creationTimestamp: "2025-12-31T12:00:00Z"}
