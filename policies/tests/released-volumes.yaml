# yaml-language-server: $schema=../schema/test.json
apiVersion: kube-gc/v1
kind: PolicyTest
metadata: {name: a-volume-goes-two-weeks-after-its-release}
spec:
  policies: [builtin:default, ../optional/released-volumes.yaml]
  objects: [objects/released-volumes.yaml]
  at: 2026-03-01T12:00:00Z
  expect:
    delete:
      - PersistentVolume/long-released
    keep:
      PersistentVolume/just-released: NotDue
      PersistentVolume/bound: NoRule
      PersistentVolume/spare: NoRule
