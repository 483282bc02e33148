# yaml-language-server: $schema=../schema/test.json
apiVersion: kube-gc/v1
kind: PolicyTest
metadata: {name: the-current-and-the-three-newest-stay}
spec:
  policies: [builtin:default, ../optional/old-replicasets.yaml]
  objects: [objects/old-replicasets.yaml]
  at: 2026-03-01T12:00:00Z
  expect:
    delete:
      - ReplicaSet/shop/web-3
    keep:
      ReplicaSet/shop/web-1: NoRule
      ReplicaSet/shop/web-2: NoRule
      ReplicaSet/shop/web-4: Preserved
