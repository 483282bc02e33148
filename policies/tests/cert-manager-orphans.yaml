# yaml-language-server: $schema=../schema/test.json
apiVersion: kube-gc/v1
kind: PolicyTest
metadata: {name: a-secret-goes-when-its-certificate-is-gone-and-nothing-serves-it}
spec:
  policies: [builtin:default, ../optional/cert-manager-orphans.yaml]
  objects: [objects/cert-manager-orphans.yaml]
  at: 2026-03-01T12:00:00Z
  expect:
    delete:
      - Secret/shop/left
    keep:
      Secret/shop/current: OwnerExists
      Secret/shop/taken-over: InUse
      Secret/shop/served: InUse
      Secret/shop/plain: NoRule
