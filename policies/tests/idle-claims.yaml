# yaml-language-server: $schema=../schema/test.json
apiVersion: kube-gc/v1
kind: PolicyTest
metadata: {name: a-claim-goes-by-its-last-use-and-not-by-its-age}
spec:
  policies: [builtin:default, ../optional/idle-claims.yaml]
  objects: [objects/idle-claims.yaml]
  at: 2026-03-01T12:00:00Z
  expect:
    delete:
      - PersistentVolumeClaim/shop/idle
      - PersistentVolumeClaim/shop/recorded
    keep:
      PersistentVolumeClaim/shop/used-yesterday: NotDue
      PersistentVolumeClaim/shop/data-db-1: InUse
      PersistentVolumeClaim/shop/of-a-chart: InUse
