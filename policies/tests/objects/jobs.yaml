# Jobs with no owner in each state, and one of a CronJob.
---
apiVersion: batch/v1
kind: Job
metadata: {name: complete, namespace: ci, uid: jobs-1, creationTimestamp: "2025-12-31T12:00:00Z"}
status: {conditions: [{type: Complete, status: "True", lastTransitionTime: "2026-02-28T12:00:00Z"}]}
---
apiVersion: v1
kind: Pod
metadata:
  name: complete-1
  namespace: ci
  uid: jobs-2
  creationTimestamp: "2025-12-31T12:00:00Z"
  ownerReferences: [{apiVersion: batch/v1, kind: Job, name: complete, uid: jobs-1, controller: true}]
status:
  phase: Succeeded
  containerStatuses: [{name: main, state: {terminated: {exitCode: 0, finishedAt: "2026-02-28T12:00:00Z"}}}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: complete-lately, namespace: ci, uid: jobs-3, creationTimestamp: "2025-12-31T12:00:00Z"}
status: {conditions: [{type: Complete, status: "True", lastTransitionTime: "2026-02-28T13:00:00Z"}]}
---
apiVersion: batch/v1
kind: Job
metadata: {name: failed, namespace: ci, uid: jobs-4, creationTimestamp: "2025-12-31T12:00:00Z"}
status: {conditions: [{type: Failed, status: "True", lastTransitionTime: "2026-02-22T12:00:00Z"}]}
---
apiVersion: batch/v1
kind: Job
metadata: {name: failed-lately, namespace: ci, uid: jobs-5, creationTimestamp: "2025-12-31T12:00:00Z"}
status: {conditions: [{type: Failed, status: "True", lastTransitionTime: "2026-02-23T12:00:00Z"}]}
---
# These three conditions are not final.
apiVersion: batch/v1
kind: Job
metadata: {name: criteria-met, namespace: ci, uid: jobs-6, creationTimestamp: "2025-12-31T12:00:00Z"}
status: {conditions: [{type: SuccessCriteriaMet, status: "True", lastTransitionTime: "2026-01-30T12:00:00Z"}]}
---
apiVersion: batch/v1
kind: Job
metadata: {name: failure-target, namespace: ci, uid: jobs-7, creationTimestamp: "2025-12-31T12:00:00Z"}
status: {conditions: [{type: FailureTarget, status: "True", lastTransitionTime: "2026-01-30T12:00:00Z"}]}
---
apiVersion: batch/v1
kind: Job
metadata: {name: suspended, namespace: ci, uid: jobs-8, creationTimestamp: "2025-12-31T12:00:00Z"}
status: {conditions: [{type: Suspended, status: "True", lastTransitionTime: "2026-01-30T12:00:00Z"}]}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: nightly, namespace: ci, uid: jobs-9, creationTimestamp: "2025-12-31T12:00:00Z"}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: nightly-1
  namespace: ci
  uid: jobs-10
  creationTimestamp: "2025-12-31T12:00:00Z"
  ownerReferences: [{apiVersion: batch/v1, kind: CronJob, name: nightly, uid: jobs-9, controller: true}]
status: {conditions: [{type: Complete, status: "True", lastTransitionTime: "2026-01-30T12:00:00Z"}]}
