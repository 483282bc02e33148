# yaml-language-server: $schema=../schema/test.json
apiVersion: kube-gc/v1
kind: PolicyTest
metadata: {name: each-mark-means-what-it-means-to-its-tool}
spec:
  policies: [builtin:default, ../optional/other-cleaners.yaml]
  objects: [objects/other-cleaners.yaml]
  at: 2026-03-01T12:00:00Z
  expect:
    delete:
      - Namespace/review-12
      - Pod/review-12/web
      - Deployment/shop/demo
    keep:
      ConfigMap/shop/refreshed: NotDue
      ConfigMap/shop/zero: NotDue
      ConfigMap/shop/unwarned: NoticePending
      ConfigMap/shop/garbled: Undetermined
