# A ScaledJob's Jobs in each state.
---
apiVersion: keda.sh/v1alpha1
kind: ScaledJob
metadata:
  name: resize
  namespace: queue
  uid: keda-jobs-1
  creationTimestamp: "2025-12-01T12:00:00Z"
  labels: {argocd.argoproj.io/instance: images}
---
# KEDA copies the ScaledJob's labels to its Jobs.
apiVersion: batch/v1
kind: Job
metadata:
  name: complete
  namespace: queue
  uid: keda-jobs-2
  creationTimestamp: "2025-12-01T12:00:00Z"
  labels: {argocd.argoproj.io/instance: images}
  ownerReferences: [{apiVersion: keda.sh/v1alpha1, kind: ScaledJob, name: resize, uid: keda-jobs-1, controller: true}]
status: {conditions: [{type: Complete, status: "True", lastTransitionTime: "2026-02-28T12:00:00Z"}]}
---
apiVersion: v1
kind: Pod
metadata:
  name: complete-1
  namespace: queue
  uid: keda-jobs-3
  creationTimestamp: "2025-12-01T12:00:00Z"
  ownerReferences: [{apiVersion: batch/v1, kind: Job, name: complete, uid: keda-jobs-2, controller: true}]
status:
  phase: Succeeded
  containerStatuses: [{name: main, state: {terminated: {exitCode: 0, finishedAt: "2026-02-28T12:00:00Z"}}}]
---
apiVersion: batch/v1
kind: Job
metadata:
  name: complete-lately
  namespace: queue
  uid: keda-jobs-4
  creationTimestamp: "2025-12-01T12:00:00Z"
  ownerReferences: [{apiVersion: keda.sh/v1alpha1, kind: ScaledJob, name: resize, uid: keda-jobs-1, controller: true}]
status: {conditions: [{type: Complete, status: "True", lastTransitionTime: "2026-02-28T13:00:00Z"}]}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: failed
  namespace: queue
  uid: keda-jobs-5
  creationTimestamp: "2025-12-01T12:00:00Z"
  ownerReferences: [{apiVersion: keda.sh/v1alpha1, kind: ScaledJob, name: resize, uid: keda-jobs-1, controller: true}]
status: {conditions: [{type: Failed, status: "True", lastTransitionTime: "2026-02-22T12:00:00Z"}]}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: failed-lately
  namespace: queue
  uid: keda-jobs-6
  creationTimestamp: "2025-12-01T12:00:00Z"
  ownerReferences: [{apiVersion: keda.sh/v1alpha1, kind: ScaledJob, name: resize, uid: keda-jobs-1, controller: true}]
status: {conditions: [{type: Failed, status: "True", lastTransitionTime: "2026-02-23T12:00:00Z"}]}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: retrying
  namespace: queue
  uid: keda-jobs-7
  creationTimestamp: "2025-12-01T12:00:00Z"
  ownerReferences: [{apiVersion: keda.sh/v1alpha1, kind: ScaledJob, name: resize, uid: keda-jobs-1, controller: true}]
status: {active: 1}
---
apiVersion: v1
kind: Pod
metadata:
  name: retrying-1
  namespace: queue
  uid: keda-jobs-8
  creationTimestamp: "2025-12-01T12:00:00Z"
  ownerReferences: [{apiVersion: batch/v1, kind: Job, name: retrying, uid: keda-jobs-7, controller: true}]
status:
  phase: Failed
  containerStatuses: [{name: main, state: {terminated: {exitCode: 1, finishedAt: "2026-02-21T12:00:00Z"}}}]
---
apiVersion: batch/v1
kind: Job
metadata:
  name: own-ttl
  namespace: queue
  uid: keda-jobs-9
  creationTimestamp: "2025-12-01T12:00:00Z"
  ownerReferences: [{apiVersion: keda.sh/v1alpha1, kind: ScaledJob, name: resize, uid: keda-jobs-1, controller: true}]
spec: {ttlSecondsAfterFinished: 604800}
status: {conditions: [{type: Complete, status: "True", lastTransitionTime: "2026-02-27T12:00:00Z"}]}
