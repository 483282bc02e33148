# yaml-language-server: $schema=../schema/test.json
apiVersion: kube-gc/v1
kind: PolicyTest
metadata: {name: trials-go-only-with-their-experiment}
spec:
  policies: [builtin:default, ../optional/katib.yaml]
  objects: [objects/katib-experiments.yaml]
  at: 2026-03-01T12:00:00Z
  expect:
    delete:
      - Experiment/tune/done
      - Suggestion/tune/done
      - Trial/tune/done-a
      - Job/tune/done-a
      - Pod/tune/done-a-1
      - Experiment/tune/failed
      - Trial/tune/failed-a
      - Trial/tune/failed-b
      - Trial/tune/failed-c
      - Trial/tune/failed-d
      - Experiment/tune/goal-reached-early
      - Pod/tune/lately-a-1
    notice: []
    keep:
      Experiment/tune/lately: NotDue
      Trial/tune/lately-a: NoRule
      Experiment/tune/searching: NotFinished
      Trial/tune/searching-a: NoRule
      TFJob/tune/searching-a: ActiveOwner
      Experiment/tune/goal-reached: NotFinished
      Experiment/tune/no-metrics: Cascade
      Pod/tune/no-metrics-a-1: ActiveOwner
---
apiVersion: kube-gc/v1
kind: PolicyTest
metadata: {name: an-experiment-that-could-be-resumed-gets-a-month-and-a-notice}
spec:
  policies: [builtin:default, ../optional/katib.yaml]
  objects: [objects/katib-resumable.yaml]
  at: 2026-03-01T12:00:00Z
  expect:
    delete:
      - Experiment/tune/warned
      - Suggestion/tune/warned
      - Deployment/tune/warned-random
      - ReplicaSet/tune/warned-random-1
      - Pod/tune/warned-random-1-a
      - Service/tune/warned-random
      - Experiment/tune/on-a-claim-warned
      - Suggestion/tune/on-a-claim-warned
      - PersistentVolumeClaim/tune/on-a-claim-warned-random
    notice:
      - Experiment/tune/unwarned
      - Experiment/tune/on-a-claim
    keep:
      Experiment/tune/unwarned: NoticePending
      Experiment/tune/on-a-claim: NoticePending
      Experiment/tune/lately: NotDue
      Experiment/tune/raised: NotFinished
      Experiment/tune/trial-pending: NoRule
---
apiVersion: kube-gc/v1
kind: PolicyTest
metadata: {name: the-default-set-alone-takes-nothing-of-katib}
spec:
  policies: [builtin:default]
  objects: [objects/katib-experiments.yaml]
  at: 2026-03-01T12:00:00Z
  expect:
    delete: []
    keep:
      Pod/tune/done-a-1: UnknownOwner
      TFJob/tune/searching-a: UnknownOwner
