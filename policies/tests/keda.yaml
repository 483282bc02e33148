# yaml-language-server: $schema=../schema/test.json
apiVersion: kube-gc/v1
kind: PolicyTest
metadata: {name: a-scaled-job-loses-only-its-old-finished-jobs}
spec:
  policies: [builtin:default, ../optional/keda.yaml]
  objects: [objects/keda-jobs.yaml]
  at: 2026-03-01T12:00:00Z
  expect:
    delete:
      - Job/queue/complete
      - Pod/queue/complete-1
      - Job/queue/failed
    keep:
      Job/queue/complete-lately: NotDue
      Job/queue/failed-lately: NotDue
      Job/queue/retrying: NotFinished
      Pod/queue/retrying-1: ActiveOwner
      Job/queue/own-ttl: NotDue
---
apiVersion: kube-gc/v1
kind: PolicyTest
metadata: {name: an-idle-scaled-job-keeps-what-it-will-need}
spec:
  policies: [builtin:default, builtin:expiry-marks, ../optional/keda.yaml]
  objects: [objects/keda-idle.yaml]
  at: 2026-03-01T12:00:00Z
  expect:
    delete:
      - ConfigMap/queue/spare
    keep:
      ConfigMap/queue/settings: InUse
      Secret/queue/token: InUse
      PersistentVolumeClaim/queue/data: InUse
---
apiVersion: kube-gc/v1
kind: PolicyTest
metadata: {name: the-default-set-alone-takes-nothing-of-keda}
spec:
  policies: [builtin:default]
  objects: [objects/keda-jobs.yaml]
  at: 2026-03-01T12:00:00Z
  expect:
    delete: []
    keep:
      Pod/queue/complete-1: UnknownOwner
