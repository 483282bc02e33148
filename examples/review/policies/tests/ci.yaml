apiVersion: kube-gc/v1
kind: PolicyTest
metadata: {name: old-builds-go}
spec:
  policies: [../ci.yaml]
  objects: [objects/builds.yaml]
  at: 2026-03-01T12:00:00Z
  expect:
    delete: [Pod/ci/failed-on-thursday]
