# Jobs that were started from a CronJob: by its schedule, and by hand.
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: backup, namespace: ci, uid: manual-jobs-1, creationTimestamp: "2025-12-01T12:00:00Z"}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: by-hand
  namespace: ci
  uid: manual-jobs-2
  creationTimestamp: "2025-12-01T12:00:00Z"
  annotations: {cronjob.kubernetes.io/instantiate: manual}
  ownerReferences: [{apiVersion: batch/v1, kind: CronJob, name: backup, uid: manual-jobs-1}]
status: {conditions: [{type: Complete, status: "True", lastTransitionTime: "2026-02-28T12:00:00Z"}]}
---
apiVersion: v1
kind: Pod
metadata:
  name: by-hand-1
  namespace: ci
  uid: manual-jobs-3
  creationTimestamp: "2025-12-01T12:00:00Z"
  ownerReferences: [{apiVersion: batch/v1, kind: Job, name: by-hand, uid: manual-jobs-2, controller: true}]
status:
  phase: Succeeded
  containerStatuses: [{name: main, state: {terminated: {exitCode: 0, finishedAt: "2026-02-28T12:00:00Z"}}}]
---
# Not every tool sets the annotation.
apiVersion: batch/v1
kind: Job
metadata:
  name: unmarked
  namespace: ci
  uid: manual-jobs-4
  creationTimestamp: "2025-12-01T12:00:00Z"
  ownerReferences: [{apiVersion: batch/v1, kind: CronJob, name: backup, uid: manual-jobs-1, controller: false}]
status: {conditions: [{type: Failed, status: "True", lastTransitionTime: "2026-02-22T12:00:00Z"}]}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: lately
  namespace: ci
  uid: manual-jobs-5
  creationTimestamp: "2025-12-01T12:00:00Z"
  annotations: {cronjob.kubernetes.io/instantiate: manual}
  ownerReferences: [{apiVersion: batch/v1, kind: CronJob, name: backup, uid: manual-jobs-1}]
status: {conditions: [{type: Complete, status: "True", lastTransitionTime: "2026-02-28T13:00:00Z"}]}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: failed-lately
  namespace: ci
  uid: manual-jobs-6
  creationTimestamp: "2025-12-01T12:00:00Z"
  annotations: {cronjob.kubernetes.io/instantiate: manual}
  ownerReferences: [{apiVersion: batch/v1, kind: CronJob, name: backup, uid: manual-jobs-1}]
status: {conditions: [{type: Failed, status: "True", lastTransitionTime: "2026-02-23T12:00:00Z"}]}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: running
  namespace: ci
  uid: manual-jobs-7
  creationTimestamp: "2025-12-01T12:00:00Z"
  annotations: {cronjob.kubernetes.io/instantiate: manual}
  ownerReferences: [{apiVersion: batch/v1, kind: CronJob, name: backup, uid: manual-jobs-1}]
status: {active: 1}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: own-ttl
  namespace: ci
  uid: manual-jobs-8
  creationTimestamp: "2025-12-01T12:00:00Z"
  annotations: {cronjob.kubernetes.io/instantiate: manual}
  ownerReferences: [{apiVersion: batch/v1, kind: CronJob, name: backup, uid: manual-jobs-1}]
spec: {ttlSecondsAfterFinished: 604800}
status: {conditions: [{type: Complete, status: "True", lastTransitionTime: "2026-02-27T12:00:00Z"}]}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: scheduled
  namespace: ci
  uid: manual-jobs-9
  creationTimestamp: "2025-12-01T12:00:00Z"
  ownerReferences: [{apiVersion: batch/v1, kind: CronJob, name: backup, uid: manual-jobs-1, controller: true}]
status: {conditions: [{type: Complete, status: "True", lastTransitionTime: "2026-01-20T12:00:00Z"}]}
---
# The CronJob controls this one, so its history limits apply.
apiVersion: batch/v1
kind: Job
metadata:
  name: by-hand-and-pruned
  namespace: ci
  uid: manual-jobs-10
  creationTimestamp: "2025-12-01T12:00:00Z"
  annotations: {cronjob.kubernetes.io/instantiate: manual}
  ownerReferences: [{apiVersion: batch/v1, kind: CronJob, name: backup, uid: manual-jobs-1, controller: true}]
status: {conditions: [{type: Complete, status: "True", lastTransitionTime: "2026-01-20T12:00:00Z"}]}
---
apiVersion: example.org/v1
kind: Backup
metadata: {name: weekly, namespace: ci, uid: manual-jobs-11, creationTimestamp: "2025-12-01T12:00:00Z"}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: also-owned
  namespace: ci
  uid: manual-jobs-12
  creationTimestamp: "2025-12-01T12:00:00Z"
  ownerReferences:
    - {apiVersion: batch/v1, kind: CronJob, name: backup, uid: manual-jobs-1}
    - {apiVersion: example.org/v1, kind: Backup, name: weekly, uid: manual-jobs-11}
status: {conditions: [{type: Complete, status: "True", lastTransitionTime: "2026-01-20T12:00:00Z"}]}
