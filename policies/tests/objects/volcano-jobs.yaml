# Volcano's Jobs in each phase, and under each of its owners.
---
apiVersion: batch.volcano.sh/v1alpha1
kind: Job
metadata: {name: completed, namespace: hpc, uid: volcano-jobs-1, creationTimestamp: "2025-12-01T12:00:00Z"}
spec: {queue: default}
status: {state: {phase: Completed, lastTransitionTime: "2026-02-22T12:00:00Z"}}
---
apiVersion: v1
kind: Pod
metadata:
  name: completed-0
  namespace: hpc
  uid: volcano-jobs-2
  creationTimestamp: "2025-12-01T12:00:00Z"
  ownerReferences: [{apiVersion: batch.volcano.sh/v1alpha1, kind: Job, name: completed, uid: volcano-jobs-1, controller: true}]
status:
  phase: Succeeded
  containerStatuses: [{name: main, state: {terminated: {exitCode: 0, finishedAt: "2026-02-22T12:00:00Z"}}}]
---
apiVersion: batch.volcano.sh/v1alpha1
kind: Job
metadata: {name: completed-lately, namespace: hpc, uid: volcano-jobs-3, creationTimestamp: "2025-12-01T12:00:00Z"}
spec: {queue: default}
status: {state: {phase: Completed, lastTransitionTime: "2026-02-27T12:00:00Z"}}
---
apiVersion: v1
kind: Pod
metadata:
  name: completed-lately-0
  namespace: hpc
  uid: volcano-jobs-4
  creationTimestamp: "2025-12-01T12:00:00Z"
  ownerReferences: [{apiVersion: batch.volcano.sh/v1alpha1, kind: Job, name: completed-lately, uid: volcano-jobs-3, controller: true}]
status:
  phase: Succeeded
  containerStatuses: [{name: main, state: {terminated: {exitCode: 0, finishedAt: "2026-02-27T12:00:00Z"}}}]
---
apiVersion: batch.volcano.sh/v1alpha1
kind: Job
metadata: {name: failed, namespace: hpc, uid: volcano-jobs-5, creationTimestamp: "2025-12-01T12:00:00Z"}
spec: {queue: default}
status: {state: {phase: Failed, lastTransitionTime: "2026-01-30T12:00:00Z"}}
---
apiVersion: batch.volcano.sh/v1alpha1
kind: Job
metadata: {name: terminated, namespace: hpc, uid: volcano-jobs-6, creationTimestamp: "2025-12-01T12:00:00Z"}
spec: {queue: default}
status: {state: {phase: Terminated, lastTransitionTime: "2026-01-30T12:00:00Z"}}
---
apiVersion: batch.volcano.sh/v1alpha1
kind: Job
metadata: {name: terminated-lately, namespace: hpc, uid: volcano-jobs-7, creationTimestamp: "2025-12-01T12:00:00Z"}
spec: {queue: default}
status: {state: {phase: Terminated, lastTransitionTime: "2026-01-31T12:00:00Z"}}
---
apiVersion: batch.volcano.sh/v1alpha1
kind: Job
metadata: {name: aborted, namespace: hpc, uid: volcano-jobs-8, creationTimestamp: "2025-12-01T12:00:00Z"}
spec: {queue: default}
status: {state: {phase: Aborted, lastTransitionTime: "2026-01-20T12:00:00Z"}}
---
apiVersion: v1
kind: Pod
metadata:
  name: aborted-0
  namespace: hpc
  uid: volcano-jobs-9
  creationTimestamp: "2025-12-01T12:00:00Z"
  ownerReferences: [{apiVersion: batch.volcano.sh/v1alpha1, kind: Job, name: aborted, uid: volcano-jobs-8, controller: true}]
status:
  phase: Succeeded
  containerStatuses: [{name: main, state: {terminated: {exitCode: 0, finishedAt: "2026-01-20T12:00:00Z"}}}]
---
apiVersion: batch.volcano.sh/v1alpha1
kind: Job
metadata: {name: running, namespace: hpc, uid: volcano-jobs-10, creationTimestamp: "2025-12-01T12:00:00Z"}
spec: {queue: default}
status: {state: {phase: Running, lastTransitionTime: "2026-01-20T12:00:00Z"}}
---
apiVersion: v1
kind: Pod
metadata:
  name: running-0
  namespace: hpc
  uid: volcano-jobs-11
  creationTimestamp: "2025-12-01T12:00:00Z"
  ownerReferences: [{apiVersion: batch.volcano.sh/v1alpha1, kind: Job, name: running, uid: volcano-jobs-10, controller: true}]
status:
  phase: Succeeded
  containerStatuses: [{name: main, state: {terminated: {exitCode: 0, finishedAt: "2026-01-21T12:00:00Z"}}}]
---
apiVersion: batch.volcano.sh/v1alpha1
kind: Job
metadata: {name: pending, namespace: hpc, uid: volcano-jobs-12, creationTimestamp: "2025-12-01T12:00:00Z"}
spec: {queue: default}
status: {state: {phase: Pending, lastTransitionTime: "2026-01-20T12:00:00Z"}}
---
apiVersion: batch.volcano.sh/v1alpha1
kind: Job
metadata: {name: restarting, namespace: hpc, uid: volcano-jobs-13, creationTimestamp: "2025-12-01T12:00:00Z"}
spec: {queue: default}
status: {state: {phase: Restarting, lastTransitionTime: "2026-01-20T12:00:00Z"}}
---
apiVersion: batch.volcano.sh/v1alpha1
kind: Job
metadata: {name: completing, namespace: hpc, uid: volcano-jobs-14, creationTimestamp: "2025-12-01T12:00:00Z"}
spec: {queue: default}
status: {state: {phase: Completing, lastTransitionTime: "2026-01-20T12:00:00Z"}}
---
apiVersion: batch.volcano.sh/v1alpha1
kind: Job
metadata: {name: terminating, namespace: hpc, uid: volcano-jobs-15, creationTimestamp: "2025-12-01T12:00:00Z"}
spec: {queue: default}
status: {state: {phase: Terminating, lastTransitionTime: "2026-01-20T12:00:00Z"}}
---
apiVersion: batch.volcano.sh/v1alpha1
kind: Job
metadata: {name: own-ttl, namespace: hpc, uid: volcano-jobs-16, creationTimestamp: "2025-12-01T12:00:00Z"}
spec: {ttlSecondsAfterFinished: 2592000}
status: {state: {phase: Completed, lastTransitionTime: "2026-02-21T12:00:00Z"}}
---
apiVersion: batch.volcano.sh/v1alpha1
kind: Job
metadata: {name: claim-unwarned, namespace: hpc, uid: volcano-jobs-17, creationTimestamp: "2025-12-01T12:00:00Z"}
spec: {volumes: [{mountPath: /out, volumeClaimName: claim-unwarned-pvc, volumeClaim: {accessModes: [ReadWriteOnce]}}]}
status: {state: {phase: Completed, lastTransitionTime: "2026-02-18T12:00:00Z"}}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: claim-unwarned-pvc
  namespace: hpc
  uid: volcano-jobs-18
  creationTimestamp: "2025-12-01T12:00:00Z"
  ownerReferences: [{apiVersion: batch.volcano.sh/v1alpha1, kind: Job, name: claim-unwarned, uid: volcano-jobs-17, controller: true}]
---
apiVersion: batch.volcano.sh/v1alpha1
kind: Job
metadata:
  name: claim-warned
  namespace: hpc
  uid: volcano-jobs-19
  creationTimestamp: "2025-12-01T12:00:00Z"
  annotations: {kube-gc/noticed: "volcano-jobs-19@2026-02-26T12:00:00Z"}
spec: {volumes: [{mountPath: /out, volumeClaimName: claim-warned-pvc, volumeClaim: {accessModes: [ReadWriteOnce]}}]}
status: {state: {phase: Completed, lastTransitionTime: "2026-02-18T12:00:00Z"}}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: claim-warned-pvc
  namespace: hpc
  uid: volcano-jobs-20
  creationTimestamp: "2025-12-01T12:00:00Z"
  ownerReferences: [{apiVersion: batch.volcano.sh/v1alpha1, kind: Job, name: claim-warned, uid: volcano-jobs-19, controller: true}]
---
apiVersion: batch.volcano.sh/v1alpha1
kind: CronJob
metadata: {name: hourly, namespace: hpc, uid: volcano-jobs-21, creationTimestamp: "2025-12-01T12:00:00Z"}
---
apiVersion: batch.volcano.sh/v1alpha1
kind: Job
metadata:
  name: hourly-1
  namespace: hpc
  uid: volcano-jobs-22
  creationTimestamp: "2025-12-01T12:00:00Z"
  ownerReferences: [{apiVersion: batch.volcano.sh/v1alpha1, kind: CronJob, name: hourly, uid: volcano-jobs-21, controller: true}]
spec: {queue: default}
status: {state: {phase: Completed, lastTransitionTime: "2026-02-21T12:00:00Z"}}
---
apiVersion: v1
kind: Pod
metadata:
  name: hourly-1-0
  namespace: hpc
  uid: volcano-jobs-23
  creationTimestamp: "2025-12-01T12:00:00Z"
  ownerReferences: [{apiVersion: batch.volcano.sh/v1alpha1, kind: Job, name: hourly-1, uid: volcano-jobs-22, controller: true}]
status:
  phase: Succeeded
  containerStatuses: [{name: main, state: {terminated: {exitCode: 0, finishedAt: "2026-02-21T12:00:00Z"}}}]
---
apiVersion: flow.volcano.sh/v1alpha1
kind: JobFlow
metadata: {name: flow, namespace: hpc, uid: volcano-jobs-24, creationTimestamp: "2025-12-01T12:00:00Z"}
---
apiVersion: batch.volcano.sh/v1alpha1
kind: Job
metadata:
  name: flow-a
  namespace: hpc
  uid: volcano-jobs-25
  creationTimestamp: "2025-12-01T12:00:00Z"
  ownerReferences: [{apiVersion: flow.volcano.sh/v1alpha1, kind: JobFlow, name: flow, uid: volcano-jobs-24, controller: true}]
spec: {queue: default}
status: {state: {phase: Completed, lastTransitionTime: "2026-02-21T12:00:00Z"}}
---
apiVersion: v1
kind: Pod
metadata:
  name: flow-a-0
  namespace: hpc
  uid: volcano-jobs-26
  creationTimestamp: "2025-12-01T12:00:00Z"
  ownerReferences: [{apiVersion: batch.volcano.sh/v1alpha1, kind: Job, name: flow-a, uid: volcano-jobs-25, controller: true}]
status:
  phase: Succeeded
  containerStatuses: [{name: main, state: {terminated: {exitCode: 0, finishedAt: "2026-02-21T12:00:00Z"}}}]
