# yaml-language-server: $schema=../schema/test.json
apiVersion: kube-gc/v1
kind: PolicyTest
metadata: {name: an-old-preview-goes-unless-something-in-it-must-stay}
spec:
  policies: [builtin:default, ../optional/preview-namespaces.yaml]
  objects: [objects/previews.yaml]
  at: 2026-03-01T12:00:00Z
  expect:
    delete:
      - Namespace/pr-1
    keep:
      Namespace/pr-2: NotDue
      Namespace/pr-3: MarkedKeep
      Namespace/pr-4: Cascade
      Namespace/pr-5: Cascade
      Namespace/pr-6: GitOps
