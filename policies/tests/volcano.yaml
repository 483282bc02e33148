# yaml-language-server: $schema=../schema/test.json
apiVersion: kube-gc/v1
kind: PolicyTest
metadata: {name: only-a-volcano-job-that-cannot-run-again-goes}
spec:
  policies: [builtin:default, ../optional/volcano.yaml]
  objects: [objects/volcano-jobs.yaml]
  at: 2026-03-01T12:00:00Z
  expect:
    delete:
      - Job/hpc/completed
      - Pod/hpc/completed-0
      - Pod/hpc/completed-lately-0
      - Job/hpc/failed
      - Job/hpc/terminated
      - Job/hpc/claim-warned
      - PersistentVolumeClaim/hpc/claim-warned-pvc
      - Pod/hpc/hourly-1-0
    notice:
      - Job/hpc/claim-unwarned
    keep:
      Job/hpc/completed-lately: NotDue
      Job/hpc/terminated-lately: NotDue
      Job/hpc/aborted: NotFinished
      Pod/hpc/aborted-0: ActiveOwner
      Pod/hpc/running-0: ActiveOwner
      Job/hpc/pending: NotFinished
      Job/hpc/restarting: NotFinished
      Job/hpc/completing: NotFinished
      Job/hpc/terminating: NotFinished
      Job/hpc/own-ttl: NotDue
      Job/hpc/claim-unwarned: NoticePending
      Job/hpc/hourly-1: NoRule
      Job/hpc/flow-a: NoRule
      Pod/hpc/flow-a-0: UnknownOwner
---
apiVersion: kube-gc/v1
kind: PolicyTest
metadata: {name: a-queued-volcano-job-keeps-what-it-will-need}
spec:
  policies: [builtin:default, builtin:expiry-marks, ../optional/volcano.yaml]
  objects: [objects/volcano-queued.yaml]
  at: 2026-03-01T12:00:00Z
  expect:
    delete:
      - ConfigMap/hpc/spare
    keep:
      ConfigMap/hpc/settings: InUse
      Secret/hpc/token: InUse
      PersistentVolumeClaim/hpc/data: InUse
---
apiVersion: kube-gc/v1
kind: PolicyTest
metadata: {name: the-default-set-alone-takes-nothing-of-volcano}
spec:
  policies: [builtin:default]
  objects: [objects/volcano-jobs.yaml]
  at: 2026-03-01T12:00:00Z
  expect:
    delete: []
    keep:
      Pod/hpc/completed-0: UnknownOwner
