# yaml-language-server: $schema=../schema/test.json
apiVersion: kube-gc/v1
kind: PolicyTest
metadata: {name: a-cluster-goes-after-its-job-has-ended-for-good-and-after-a-notice}
spec:
  policies: [builtin:default, ../optional/ray.yaml]
  objects: [objects/ray-clusters.yaml]
  at: 2026-03-01T12:00:00Z
  expect:
    delete:
      - RayCluster/ml/done
      - Pod/ml/done-head
      - Service/ml/done-head-svc
      - RayCluster/ml/failed
      - RayCluster/ml/too-slow
    notice:
      - RayCluster/ml/unwarned
    keep:
      RayJob/ml/done: NotDue
      Pod/ml/done-submitter: NotDue
      RayCluster/ml/unwarned: NoticePending
      RayJob/ml/unwarned: Cascade
      RayCluster/ml/failed-lately: NotDue
      RayCluster/ml/stopped: NotDue
      RayCluster/ml/lost-submitter: NotFinished
      RayJob/ml/lost-submitter: NotFinished
      RayCluster/ml/retrying: NotFinished
      RayCluster/ml/suspending: NotFinished
      RayCluster/ml/ending: NotFinished
      Pod/ml/ending-submitter: ActiveOwner
      RayCluster/ml/own-ttl: NotDue
      RayJob/ml/own-ttl: NotDue
      RayCluster/ml/own-strategy: NotFinished
      RayCluster/ml/marked: MarkedKeep
---
apiVersion: kube-gc/v1
kind: PolicyTest
metadata: {name: a-shared-cluster-outlives-the-jobs-that-ran-on-it}
spec:
  policies: [builtin:default, ../optional/ray.yaml]
  objects: [objects/ray-sharing.yaml]
  at: 2026-03-01T12:00:00Z
  expect:
    delete:
      - RayJob/ml/guest
      - Job/ml/guest
      - Pod/ml/guest-submitter
      - RayJob/ml/nightly-x7k2p
      - RayJob/ml/never-started
    notice: []
    keep:
      RayCluster/ml/shared: NoRule
      RayCluster/ml/serving: NoRule
      RayCluster/ml/lent: InUse
      RayJob/ml/lender: Cascade
      RayJob/ml/invalid: NotFinished
      RayJob/ml/from-git: GitOps
---
apiVersion: kube-gc/v1
kind: PolicyTest
metadata: {name: a-suspended-ray-job-keeps-what-it-will-need}
spec:
  policies: [builtin:default, builtin:expiry-marks, ../optional/ray.yaml]
  objects: [objects/ray-suspended.yaml]
  at: 2026-03-01T12:00:00Z
  expect:
    delete:
      - ConfigMap/ml/spare
    keep:
      ConfigMap/ml/settings: InUse
      Secret/ml/token: InUse
      PersistentVolumeClaim/ml/data: InUse
---
apiVersion: kube-gc/v1
kind: PolicyTest
metadata: {name: the-default-set-alone-takes-nothing-of-ray}
spec:
  policies: [builtin:default]
  objects: [objects/ray-sharing.yaml]
  at: 2026-03-01T12:00:00Z
  expect:
    delete: []
    keep:
      Pod/ml/guest-submitter: UnknownOwner
