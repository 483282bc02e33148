# yaml-language-server: $schema=../schema/test.json
apiVersion: kube-gc/v1
kind: PolicyTest
metadata: {name: a-claim-goes-once-its-release-is-gone-and-not-if-argo-cd-rendered-it}
spec:
  policies: [builtin:default, ../optional/uninstalled-claims.yaml]
  objects: [objects/uninstalled-claims.yaml]
  at: 2026-03-01T12:00:00Z
  expect:
    delete:
      - PersistentVolumeClaim/shop/data-gone-0
      - PersistentVolumeClaim/shop/data-old-0
      - PersistentVolumeClaim/shop/data-history-0
    keep:
      PersistentVolumeClaim/shop/data-live-0: OwnerExists
      PersistentVolumeClaim/shop/data-rendered-0: OwnerExists
      PersistentVolumeClaim/shop/synced: GitOps
      PersistentVolumeClaim/shop/kept: MarkedKeep
