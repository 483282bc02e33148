# yaml-language-server: $schema=../schema/test.json
apiVersion: kube-gc/v1
kind: PolicyTest
metadata: {name: only-the-claims-that-spark-named-go}
spec:
  policies: [builtin:default, ../optional/unused-claims.yaml]
  objects: [objects/spark-claims.yaml]
  at: 2026-03-01T12:00:00Z
  expect:
    delete:
      - PersistentVolumeClaim/data/done-exec-1-pvc-0
      - PersistentVolumeClaim/data/gone-exec-12-pvc-0
    keep:
      PersistentVolumeClaim/data/live-exec-1-pvc-0: NotFinished
      PersistentVolumeClaim/data/done-driver-pvc-0: OwnerExists
      PersistentVolumeClaim/data/checkpoints: NoRule
      PersistentVolumeClaim/data/warehouse: NoRule
---
apiVersion: kube-gc/v1
kind: PolicyTest
metadata: {name: a-scratch-claim-goes-only-when-old-and-idle}
spec:
  policies: [builtin:default, ../optional/unused-claims.yaml]
  objects: [objects/scratch-claims.yaml]
  at: 2026-03-01T12:00:00Z
  expect:
    delete:
      - PersistentVolumeClaim/data/idle
    keep:
      PersistentVolumeClaim/data/young: NotDue
      PersistentVolumeClaim/data/mounted: InUse
      PersistentVolumeClaim/data/cache-db-2: InUse
