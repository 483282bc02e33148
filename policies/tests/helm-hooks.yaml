# yaml-language-server: $schema=../schema/test.json
apiVersion: kube-gc/v1
kind: PolicyTest
metadata: {name: finished-hooks-go-with-their-pods}
spec:
  policies: [../helm-hooks.yaml]
  objects: [objects/helm-hooks.yaml]
  at: 2026-03-01T12:00:00Z
  expect:
    delete:
      - Job/shop/migrate
      - Pod/shop/migrate-1
      - Job/shop/failed
      - Pod/shop/smoke-test
    keep:
      Job/shop/seed: NotDue
      Job/shop/failed-lately: NotDue
      Job/shop/running: NotFinished
      Job/shop/kept: MarkedKeep
      Job/shop/synced: GitOps
---
apiVersion: kube-gc/v1
kind: PolicyTest
metadata: {name: hooks-go-sooner-than-the-catch-alls-would-take-them}
spec:
  policies: [builtin:default]
  objects: [objects/helm-hooks.yaml]
  at: 2026-03-01T12:00:00Z
  expect:
    delete:
      - Job/shop/migrate
      - Pod/shop/migrate-1
      - Job/shop/failed
      - Pod/shop/smoke-test
    keep:
      Job/shop/no-hook: NotDue
