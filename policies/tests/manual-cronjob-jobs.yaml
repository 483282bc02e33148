# yaml-language-server: $schema=../schema/test.json
apiVersion: kube-gc/v1
kind: PolicyTest
metadata: {name: only-a-job-that-its-cron-job-does-not-control-goes}
spec:
  policies: [builtin:default, ../optional/manual-cronjob-jobs.yaml]
  objects: [objects/manual-jobs.yaml]
  at: 2026-03-01T12:00:00Z
  expect:
    delete:
      - Job/ci/by-hand
      - Pod/ci/by-hand-1
      - Job/ci/unmarked
    keep:
      Job/ci/lately: NotDue
      Job/ci/failed-lately: NotDue
      Job/ci/running: NotFinished
      Job/ci/own-ttl: NotDue
      Job/ci/scheduled: NoRule
      Job/ci/by-hand-and-pruned: NoRule
      Job/ci/also-owned: NoRule
