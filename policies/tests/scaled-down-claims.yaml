# yaml-language-server: $schema=../schema/test.json
apiVersion: kube-gc/v1
kind: PolicyTest
metadata: {name: only-a-claim-above-the-replicas-of-a-set-that-was-scaled-down-by-hand-goes}
spec:
  policies: [builtin:default, ../optional/scaled-down-claims.yaml]
  objects: [objects/scaled-down-claims.yaml]
  at: 2026-03-01T12:00:00Z
  expect:
    delete: [PersistentVolumeClaim/shop/data-db-2, PersistentVolumeClaim/shop/data-pg-1]
    keep:
      PersistentVolumeClaim/shop/data-db-1: OwnerExists
      PersistentVolumeClaim/shop/data-db-3: InUse
      PersistentVolumeClaim/shop/data-off-1: OwnerExists
      PersistentVolumeClaim/shop/data-moved-5: OwnerExists
      PersistentVolumeClaim/shop/data-auto-1: OwnerExists
      PersistentVolumeClaim/shop/data-queue-1: OwnerExists
      PersistentVolumeClaim/shop/export-2025: NoRule
      PersistentVolumeClaim/shop/data-pg-14: NoRule
