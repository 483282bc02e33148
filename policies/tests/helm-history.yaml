# yaml-language-server: $schema=../schema/test.json
apiVersion: kube-gc/v1
kind: PolicyTest
metadata: {name: the-deployed-revision-and-the-five-newest-stay}
spec:
  policies: [builtin:default, ../optional/helm-history.yaml]
  objects: [objects/helm-history.yaml]
  at: 2026-03-01T12:00:00Z
  expect:
    delete:
      - Secret/shop/sh.helm.release.v1.web.v1
      - Secret/shop/sh.helm.release.v1.web.v3
    keep:
      Secret/shop/sh.helm.release.v1.web.v2: NoRule
      Secret/shop/sh.helm.release.v1.web.v4: Preserved
      Secret/shop/sh.helm.release.v1.db.v1: Preserved
