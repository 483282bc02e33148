# RayClusters that outlive a job on purpose, and RayJobs that have no cluster of their own.
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: shared, namespace: ml, uid: ray-sharing-1, creationTimestamp: "2025-12-01T12:00:00Z"}
---
apiVersion: v1
kind: Pod
metadata:
  name: shared-head
  namespace: ml
  uid: ray-sharing-2
  creationTimestamp: "2025-12-01T12:00:00Z"
  labels: {ray.io/cluster: shared}
  ownerReferences: [{apiVersion: ray.io/v1, kind: RayCluster, name: shared, uid: ray-sharing-1, controller: true}]
status: {phase: Running}
---
apiVersion: ray.io/v1
kind: RayJob
metadata: {name: guest, namespace: ml, uid: ray-sharing-3, creationTimestamp: "2025-12-01T12:00:00Z"}
spec: {clusterSelector: {ray.io/cluster: shared}}
status: {jobDeploymentStatus: Complete, jobStatus: SUCCEEDED, endTime: "2026-02-21T12:00:00Z"}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: guest
  namespace: ml
  uid: ray-sharing-4
  creationTimestamp: "2025-12-01T12:00:00Z"
  ownerReferences: [{apiVersion: ray.io/v1, kind: RayJob, name: guest, uid: ray-sharing-3, controller: true}]
status: {conditions: [{type: Complete, status: "True", lastTransitionTime: "2026-02-21T12:00:00Z"}]}
---
apiVersion: v1
kind: Pod
metadata:
  name: guest-submitter
  namespace: ml
  uid: ray-sharing-5
  creationTimestamp: "2025-12-01T12:00:00Z"
  ownerReferences: [{apiVersion: batch/v1, kind: Job, name: guest, uid: ray-sharing-4, controller: true}]
status:
  phase: Succeeded
  containerStatuses: [{name: main, state: {terminated: {exitCode: 0, finishedAt: "2026-02-21T12:00:00Z"}}}]
---
apiVersion: ray.io/v1
kind: RayJob
metadata: {name: lender, namespace: ml, uid: ray-sharing-6, creationTimestamp: "2025-12-01T12:00:00Z"}
spec: {entrypoint: python train.py}
status: {jobDeploymentStatus: Complete, jobStatus: SUCCEEDED, endTime: "2026-02-20T12:00:00Z"}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata:
  name: lent
  namespace: ml
  uid: ray-sharing-7
  creationTimestamp: "2025-12-01T12:00:00Z"
  annotations: {kube-gc/noticed: "ray-sharing-7@2026-02-28T12:00:00Z"}
  ownerReferences: [{apiVersion: ray.io/v1, kind: RayJob, name: lender, uid: ray-sharing-6, controller: true}]
---
apiVersion: v1
kind: Pod
metadata:
  name: lent-head
  namespace: ml
  uid: ray-sharing-8
  creationTimestamp: "2025-12-01T12:00:00Z"
  labels: {ray.io/cluster: lent}
  ownerReferences: [{apiVersion: ray.io/v1, kind: RayCluster, name: lent, uid: ray-sharing-7, controller: true}]
status: {phase: Running}
---
apiVersion: ray.io/v1
kind: RayJob
metadata: {name: borrower, namespace: ml, uid: ray-sharing-9, creationTimestamp: "2025-12-01T12:00:00Z"}
spec: {clusterSelector: {ray.io/cluster: lent}}
status: {jobDeploymentStatus: Running, jobStatus: RUNNING}
---
apiVersion: ray.io/v1
kind: RayService
metadata: {name: serving, namespace: ml, uid: ray-sharing-10, creationTimestamp: "2025-12-01T12:00:00Z"}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata:
  name: serving
  namespace: ml
  uid: ray-sharing-11
  creationTimestamp: "2025-12-01T12:00:00Z"
  ownerReferences: [{apiVersion: ray.io/v1, kind: RayService, name: serving, uid: ray-sharing-10, controller: true}]
---
apiVersion: v1
kind: Pod
metadata:
  name: serving-head
  namespace: ml
  uid: ray-sharing-12
  creationTimestamp: "2025-12-01T12:00:00Z"
  labels: {ray.io/cluster: serving}
  ownerReferences: [{apiVersion: ray.io/v1, kind: RayCluster, name: serving, uid: ray-sharing-11, controller: true}]
status: {phase: Running}
---
apiVersion: ray.io/v1
kind: RayCronJob
metadata: {name: nightly, namespace: ml, uid: ray-sharing-13, creationTimestamp: "2025-12-01T12:00:00Z"}
---
apiVersion: ray.io/v1
kind: RayJob
metadata:
  name: nightly-x7k2p
  namespace: ml
  uid: ray-sharing-14
  creationTimestamp: "2025-12-01T12:00:00Z"
  ownerReferences: [{apiVersion: ray.io/v1, kind: RayCronJob, name: nightly, uid: ray-sharing-13, controller: true}]
spec: {entrypoint: python train.py}
status: {jobDeploymentStatus: Complete, jobStatus: SUCCEEDED, endTime: "2026-02-21T12:00:00Z"}
---
apiVersion: ray.io/v1
kind: RayJob
metadata: {name: never-started, namespace: ml, uid: ray-sharing-15, creationTimestamp: "2025-12-01T12:00:00Z"}
spec: {entrypoint: python train.py}
status: {jobDeploymentStatus: Failed, reason: SubmissionFailed, endTime: "2026-01-29T12:00:00Z"}
---
apiVersion: ray.io/v1
kind: RayJob
metadata: {name: invalid, namespace: ml, uid: ray-sharing-16, creationTimestamp: "2025-12-01T12:00:00Z"}
spec: {entrypoint: python train.py}
status: {jobDeploymentStatus: ValidationFailed}
---
apiVersion: ray.io/v1
kind: RayJob
metadata:
  name: from-git
  namespace: ml
  uid: ray-sharing-17
  creationTimestamp: "2025-12-01T12:00:00Z"
  labels: {kustomize.toolkit.fluxcd.io/name: ml}
spec: {entrypoint: python train.py}
status: {jobDeploymentStatus: Complete, jobStatus: SUCCEEDED, endTime: "2026-02-21T12:00:00Z"}
