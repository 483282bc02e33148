# yaml-language-server: $schema=../schema/test.json
apiVersion: kube-gc/v1
kind: PolicyTest
metadata: {name: a-preview-goes-by-its-last-deploy-and-not-by-its-age}
spec:
  policies: [builtin:default, ../optional/idle-previews.yaml]
  objects: [objects/idle-previews.yaml]
  at: 2026-03-01T12:00:00Z
  expect:
    delete:
      - Namespace/pr-1
      - Deployment/pr-1/web
      - Release/shop/pr-3
      - Deployment/shop/pr-3
    keep:
      Namespace/pr-2: NotDue
      Release/shop/pr-4: NotDue
      Release/shop/pr-5: DeleteHooks
---
apiVersion: kube-gc/v1
kind: PolicyTest
metadata: {name: a-release-that-has-been-pending-for-over-a-day-is-not-being-worked-on}
spec:
  policies: [../optional/idle-previews.yaml]
  objects: [objects/pending-releases.yaml]
  at: 2026-03-01T12:00:00Z
  expect:
    delete: [Release/shop/pr-stuck]
    keep:
      Release/shop/pr-busy: NotDue
