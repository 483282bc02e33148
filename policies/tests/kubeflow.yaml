# yaml-language-server: $schema=../schema/test.json
apiVersion: kube-gc/v1
kind: PolicyTest
metadata: {name: services-go-after-ten-minutes-unless-they-are-in-use}
spec:
  policies: [../kubeflow.yaml]
  objects: [objects/tfjobs.yaml]
  at: 2026-03-01T11:10:00Z
  expect:
    delete:
      - Service/ml/mnist-worker-0
    keep:
      Service/ml/mnist-ps-0: InUse
      Service/ml/bert-worker-0: NotFinished
      TFJob/ml/mnist: NotDue
---
apiVersion: kube-gc/v1
kind: PolicyTest
metadata: {name: pods-outlast-the-catch-all-and-stay-with-their-job}
spec:
  policies: [builtin:default]
  objects: [objects/tfjobs.yaml]
  at: 2026-03-08T10:59:59Z
  expect:
    delete:
      - Service/ml/mnist-worker-0
    keep:
      Pod/ml/mnist-worker-0: NotDue
      Pod/ml/mnist-ps-0: NotFinished
---
apiVersion: kube-gc/v1
kind: PolicyTest
metadata: {name: the-whole-tree-goes-with-a-running-parameter-server}
spec:
  policies: [builtin:default]
  objects: [objects/tfjobs.yaml]
  at: 2026-03-08T11:00:00Z
  expect:
    delete:
      - TFJob/ml/mnist
      - Pod/ml/mnist-worker-0
      - Pod/ml/mnist-ps-0
      - Pod/ml/mnist-ps-1
      - Service/ml/mnist-worker-0
      - Service/ml/mnist-ps-0
    keep:
      TFJob/ml/bert: NotFinished
---
apiVersion: kube-gc/v1
kind: PolicyTest
metadata: {name: only-a-true-succeeded-or-failed-condition-is-final}
spec:
  policies: [../kubeflow.yaml]
  objects: [objects/training-states.yaml]
  at: 2026-03-01T12:00:00Z
  expect:
    delete:
      - PyTorchJob/ml/succeeded
      - PyTorchJob/ml/failed
      - XGBoostJob/ml/succeeded
      - XGBoostJob/ml/failed
      - PaddleJob/ml/succeeded
      - PaddleJob/ml/failed
      - JAXJob/ml/succeeded
      - JAXJob/ml/failed
      - MPIJob/ml/succeeded
      - MPIJob/ml/failed
      - TFJob/ml/failed
      - TFJob/ml/out-of-order
    keep:
      TFJob/ml/failed-lately: NotDue
      TFJob/ml/restarting: NotFinished
      TFJob/ml/recovered: NotFinished
      TFJob/ml/completed-lately: NotDue
      TFJob/ml/tuning: UnknownOwner
---
apiVersion: kube-gc/v1
kind: PolicyTest
metadata: {name: a-trainjob-goes-only-from-the-top}
spec:
  policies: [builtin:default]
  objects: [objects/trainjobs.yaml]
  at: 2026-03-01T12:00:00Z
  expect:
    delete:
      - TrainJob/ml/complete
      - JobSet/ml/complete
      - Job/ml/complete-node-0
      - Pod/ml/complete-node-0-0
      - Pod/ml/plain-0-0
    keep:
      TrainJob/ml/failed: NotDue
      Pod/ml/failed-node-0-0: NotDue
      TrainJob/ml/training: NotFinished
      Pod/ml/ring-launcher-0: NotDue
