# yaml-language-server: $schema=../schema/test.json
apiVersion: kube-gc/v1
kind: PolicyTest
metadata: {name: a-parameter-server-has-ten-minutes}
spec:
  policies: [builtin:default, ../optional/parameter-servers.yaml]
  objects: [objects/tfjobs.yaml]
  at: 2026-03-01T11:09:59Z
  expect:
    delete: []
    keep:
      Pod/ml/mnist-ps-0: NotDue
---
apiVersion: kube-gc/v1
kind: PolicyTest
metadata: {name: only-a-running-parameter-server-of-an-ended-job-is-stopped}
spec:
  policies: [builtin:default, ../optional/parameter-servers.yaml]
  objects: [objects/tfjobs.yaml]
  at: 2026-03-01T12:00:00Z
  expect:
    delete:
      - Pod/ml/mnist-ps-0
      - Service/ml/mnist-worker-0
    keep:
      Pod/ml/mnist-ps-1: NotDue
      Pod/ml/mnist-worker-0: NotDue
      Pod/ml/bert-ps-0: NotFinished
