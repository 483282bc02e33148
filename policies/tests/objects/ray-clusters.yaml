# RayJobs in each state, with the RayClusters that they made.
---
apiVersion: ray.io/v1
kind: RayJob
metadata: {name: done, namespace: ml, uid: ray-clusters-1, creationTimestamp: "2025-12-01T12:00:00Z"}
spec: {entrypoint: python train.py}
status: {jobDeploymentStatus: Complete, jobStatus: SUCCEEDED, endTime: "2026-03-01T10:00:00Z"}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata:
  name: done
  namespace: ml
  uid: ray-clusters-2
  creationTimestamp: "2025-12-01T12:00:00Z"
  annotations: {kube-gc/noticed: "ray-clusters-2@2026-03-01T11:00:00Z"}
  ownerReferences: [{apiVersion: ray.io/v1, kind: RayJob, name: done, uid: ray-clusters-1, controller: true}]
---
apiVersion: v1
kind: Pod
metadata:
  name: done-head
  namespace: ml
  uid: ray-clusters-3
  creationTimestamp: "2025-12-01T12:00:00Z"
  labels: {ray.io/cluster: done}
  ownerReferences: [{apiVersion: ray.io/v1, kind: RayCluster, name: done, uid: ray-clusters-2, controller: true}]
status: {phase: Running}
---
apiVersion: v1
kind: Service
metadata:
  name: done-head-svc
  namespace: ml
  uid: ray-clusters-4
  creationTimestamp: "2025-12-01T12:00:00Z"
  ownerReferences: [{apiVersion: ray.io/v1, kind: RayCluster, name: done, uid: ray-clusters-2, controller: true}]
spec: {selector: {ray.io/cluster: done}}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: done
  namespace: ml
  uid: ray-clusters-5
  creationTimestamp: "2025-12-01T12:00:00Z"
  ownerReferences: [{apiVersion: ray.io/v1, kind: RayJob, name: done, uid: ray-clusters-1, controller: true}]
status: {conditions: [{type: Complete, status: "True", lastTransitionTime: "2026-03-01T10:00:00Z"}]}
---
apiVersion: v1
kind: Pod
metadata:
  name: done-submitter
  namespace: ml
  uid: ray-clusters-6
  creationTimestamp: "2025-12-01T12:00:00Z"
  ownerReferences: [{apiVersion: batch/v1, kind: Job, name: done, uid: ray-clusters-5, controller: true}]
status:
  phase: Succeeded
  containerStatuses: [{name: main, state: {terminated: {exitCode: 0, finishedAt: "2026-03-01T10:00:00Z"}}}]
---
apiVersion: ray.io/v1
kind: RayJob
metadata: {name: unwarned, namespace: ml, uid: ray-clusters-7, creationTimestamp: "2025-12-01T12:00:00Z"}
spec: {entrypoint: python train.py}
status: {jobDeploymentStatus: Complete, jobStatus: SUCCEEDED, endTime: "2026-02-20T12:00:00Z"}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata:
  name: unwarned
  namespace: ml
  uid: ray-clusters-8
  creationTimestamp: "2025-12-01T12:00:00Z"
  ownerReferences: [{apiVersion: ray.io/v1, kind: RayJob, name: unwarned, uid: ray-clusters-7, controller: true}]
---
apiVersion: v1
kind: Pod
metadata:
  name: unwarned-head
  namespace: ml
  uid: ray-clusters-9
  creationTimestamp: "2025-12-01T12:00:00Z"
  labels: {ray.io/cluster: unwarned}
  ownerReferences: [{apiVersion: ray.io/v1, kind: RayCluster, name: unwarned, uid: ray-clusters-8, controller: true}]
status: {phase: Running}
---
apiVersion: ray.io/v1
kind: RayJob
metadata: {name: failed, namespace: ml, uid: ray-clusters-10, creationTimestamp: "2025-12-01T12:00:00Z"}
spec: {entrypoint: python train.py}
status: {jobDeploymentStatus: Failed, jobStatus: FAILED, reason: AppFailed, endTime: "2026-02-28T11:00:00Z"}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata:
  name: failed
  namespace: ml
  uid: ray-clusters-11
  creationTimestamp: "2025-12-01T12:00:00Z"
  annotations: {kube-gc/noticed: "ray-clusters-11@2026-03-01T11:00:00Z"}
  ownerReferences: [{apiVersion: ray.io/v1, kind: RayJob, name: failed, uid: ray-clusters-10, controller: true}]
---
apiVersion: ray.io/v1
kind: RayJob
metadata: {name: failed-lately, namespace: ml, uid: ray-clusters-12, creationTimestamp: "2025-12-01T12:00:00Z"}
spec: {entrypoint: python train.py}
status: {jobDeploymentStatus: Failed, jobStatus: FAILED, reason: AppFailed, endTime: "2026-02-28T16:00:00Z"}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata:
  name: failed-lately
  namespace: ml
  uid: ray-clusters-13
  creationTimestamp: "2025-12-01T12:00:00Z"
  ownerReferences: [{apiVersion: ray.io/v1, kind: RayJob, name: failed-lately, uid: ray-clusters-12, controller: true}]
---
apiVersion: ray.io/v1
kind: RayJob
metadata: {name: stopped, namespace: ml, uid: ray-clusters-14, creationTimestamp: "2025-12-01T12:00:00Z"}
spec: {entrypoint: python train.py}
status: {jobDeploymentStatus: Complete, jobStatus: STOPPED, endTime: "2026-02-28T16:00:00Z"}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata:
  name: stopped
  namespace: ml
  uid: ray-clusters-15
  creationTimestamp: "2025-12-01T12:00:00Z"
  ownerReferences: [{apiVersion: ray.io/v1, kind: RayJob, name: stopped, uid: ray-clusters-14, controller: true}]
---
apiVersion: ray.io/v1
kind: RayJob
metadata: {name: too-slow, namespace: ml, uid: ray-clusters-16, creationTimestamp: "2025-12-01T12:00:00Z"}
spec: {entrypoint: python train.py}
status: {jobDeploymentStatus: Failed, jobStatus: RUNNING, reason: DeadlineExceeded, endTime: "2026-02-27T12:00:00Z"}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata:
  name: too-slow
  namespace: ml
  uid: ray-clusters-17
  creationTimestamp: "2025-12-01T12:00:00Z"
  annotations: {kube-gc/noticed: "ray-clusters-17@2026-03-01T11:00:00Z"}
  ownerReferences: [{apiVersion: ray.io/v1, kind: RayJob, name: too-slow, uid: ray-clusters-16, controller: true}]
---
# The submitter failed while the program ran.
apiVersion: ray.io/v1
kind: RayJob
metadata: {name: lost-submitter, namespace: ml, uid: ray-clusters-18, creationTimestamp: "2025-12-01T12:00:00Z"}
spec: {entrypoint: python train.py}
status: {jobDeploymentStatus: Failed, jobStatus: RUNNING, reason: SubmissionFailed, endTime: "2026-01-20T12:00:00Z"}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata:
  name: lost-submitter
  namespace: ml
  uid: ray-clusters-19
  creationTimestamp: "2025-12-01T12:00:00Z"
  ownerReferences: [{apiVersion: ray.io/v1, kind: RayJob, name: lost-submitter, uid: ray-clusters-18, controller: true}]
---
apiVersion: ray.io/v1
kind: RayJob
metadata: {name: retrying, namespace: ml, uid: ray-clusters-20, creationTimestamp: "2025-12-01T12:00:00Z"}
spec: {backoffLimit: 2}
status: {jobDeploymentStatus: Retrying, jobStatus: FAILED}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata:
  name: retrying
  namespace: ml
  uid: ray-clusters-21
  creationTimestamp: "2025-12-01T12:00:00Z"
  ownerReferences: [{apiVersion: ray.io/v1, kind: RayJob, name: retrying, uid: ray-clusters-20, controller: true}]
---
apiVersion: ray.io/v1
kind: RayJob
metadata: {name: suspending, namespace: ml, uid: ray-clusters-22, creationTimestamp: "2025-12-01T12:00:00Z"}
spec: {suspend: true}
status: {jobDeploymentStatus: Suspending, jobStatus: RUNNING}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata:
  name: suspending
  namespace: ml
  uid: ray-clusters-23
  creationTimestamp: "2025-12-01T12:00:00Z"
  ownerReferences: [{apiVersion: ray.io/v1, kind: RayJob, name: suspending, uid: ray-clusters-22, controller: true}]
---
# KubeRay still waits for the submitter.
apiVersion: ray.io/v1
kind: RayJob
metadata: {name: ending, namespace: ml, uid: ray-clusters-24, creationTimestamp: "2025-12-01T12:00:00Z"}
spec: {entrypoint: python train.py}
status: {jobDeploymentStatus: Running, jobStatus: SUCCEEDED}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata:
  name: ending
  namespace: ml
  uid: ray-clusters-25
  creationTimestamp: "2025-12-01T12:00:00Z"
  ownerReferences: [{apiVersion: ray.io/v1, kind: RayJob, name: ending, uid: ray-clusters-24, controller: true}]
---
apiVersion: batch/v1
kind: Job
metadata:
  name: ending
  namespace: ml
  uid: ray-clusters-26
  creationTimestamp: "2025-12-01T12:00:00Z"
  ownerReferences: [{apiVersion: ray.io/v1, kind: RayJob, name: ending, uid: ray-clusters-24, controller: true}]
status: {conditions: [{type: Complete, status: "True", lastTransitionTime: "2026-02-20T12:00:00Z"}]}
---
apiVersion: v1
kind: Pod
metadata:
  name: ending-submitter
  namespace: ml
  uid: ray-clusters-27
  creationTimestamp: "2025-12-01T12:00:00Z"
  ownerReferences: [{apiVersion: batch/v1, kind: Job, name: ending, uid: ray-clusters-26, controller: true}]
status:
  phase: Succeeded
  containerStatuses: [{name: main, state: {terminated: {exitCode: 0, finishedAt: "2026-02-20T12:00:00Z"}}}]
---
apiVersion: ray.io/v1
kind: RayJob
metadata: {name: own-ttl, namespace: ml, uid: ray-clusters-28, creationTimestamp: "2025-12-01T12:00:00Z"}
spec: {shutdownAfterJobFinishes: true, ttlSecondsAfterFinished: 1209600}
status: {jobDeploymentStatus: Complete, jobStatus: SUCCEEDED, endTime: "2026-02-20T12:00:00Z"}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata:
  name: own-ttl
  namespace: ml
  uid: ray-clusters-29
  creationTimestamp: "2025-12-01T12:00:00Z"
  ownerReferences: [{apiVersion: ray.io/v1, kind: RayJob, name: own-ttl, uid: ray-clusters-28, controller: true}]
---
apiVersion: ray.io/v1
kind: RayJob
metadata: {name: own-strategy, namespace: ml, uid: ray-clusters-30, creationTimestamp: "2025-12-01T12:00:00Z"}
spec: {deletionStrategy: {onSuccess: {policy: DeleteNone}, onFailure: {policy: DeleteNone}}}
status: {jobDeploymentStatus: Complete, jobStatus: SUCCEEDED, endTime: "2026-02-20T12:00:00Z"}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata:
  name: own-strategy
  namespace: ml
  uid: ray-clusters-31
  creationTimestamp: "2025-12-01T12:00:00Z"
  ownerReferences: [{apiVersion: ray.io/v1, kind: RayJob, name: own-strategy, uid: ray-clusters-30, controller: true}]
---
apiVersion: ray.io/v1
kind: RayJob
metadata:
  name: marked
  namespace: ml
  uid: ray-clusters-32
  creationTimestamp: "2025-12-01T12:00:00Z"
  annotations: {kube-gc/keep: "true"}
spec: {entrypoint: python train.py}
status: {jobDeploymentStatus: Complete, jobStatus: SUCCEEDED, endTime: "2026-02-20T12:00:00Z"}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata:
  name: marked
  namespace: ml
  uid: ray-clusters-33
  creationTimestamp: "2025-12-01T12:00:00Z"
  ownerReferences: [{apiVersion: ray.io/v1, kind: RayJob, name: marked, uid: ray-clusters-32, controller: true}]
