# Training whose pods are owned by a Job.
---
apiVersion: trainer.kubeflow.org/v1alpha1
kind: TrainJob
metadata: {name: complete, namespace: ml, uid: trainjobs-1, creationTimestamp: "2025-12-31T12:00:00Z"}
status: {conditions: [{type: Complete, status: "True", lastTransitionTime: "2026-02-22T12:00:00Z"}]}
---
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata:
  name: complete
  namespace: ml
  uid: trainjobs-2
  creationTimestamp: "2025-12-31T12:00:00Z"
  ownerReferences:
    - {apiVersion: trainer.kubeflow.org/v1alpha1, kind: TrainJob, name: complete, uid: trainjobs-1, controller: true}
status: {conditions: [{type: Completed, status: "True", lastTransitionTime: "2026-02-22T12:00:00Z"}]}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: complete-node-0
  namespace: ml
  uid: trainjobs-3
  creationTimestamp: "2025-12-31T12:00:00Z"
  ownerReferences:
    - {apiVersion: jobset.x-k8s.io/v1alpha2, kind: JobSet, name: complete, uid: trainjobs-2, controller: true}
status: {conditions: [{type: Complete, status: "True", lastTransitionTime: "2026-02-22T12:00:00Z"}]}
---
apiVersion: v1
kind: Pod
metadata:
  name: complete-node-0-0
  namespace: ml
  uid: trainjobs-4
  creationTimestamp: "2025-12-31T12:00:00Z"
  labels: {jobset.sigs.k8s.io/jobset-name: complete}
  ownerReferences: [{apiVersion: batch/v1, kind: Job, name: complete-node-0, uid: trainjobs-3, controller: true}]
status:
  phase: Succeeded
  containerStatuses: [{name: main, state: {terminated: {exitCode: 0, finishedAt: "2026-02-22T12:00:00Z"}}}]
---
apiVersion: trainer.kubeflow.org/v1alpha1
kind: TrainJob
metadata: {name: failed, namespace: ml, uid: trainjobs-5, creationTimestamp: "2025-12-31T12:00:00Z"}
status: {conditions: [{type: Failed, status: "True", lastTransitionTime: "2026-02-09T12:00:00Z"}]}
---
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata:
  name: failed
  namespace: ml
  uid: trainjobs-6
  creationTimestamp: "2025-12-31T12:00:00Z"
  ownerReferences:
    - {apiVersion: trainer.kubeflow.org/v1alpha1, kind: TrainJob, name: failed, uid: trainjobs-5, controller: true}
status: {conditions: [{type: Failed, status: "True", lastTransitionTime: "2026-02-09T12:00:00Z"}]}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: failed-node-0
  namespace: ml
  uid: trainjobs-7
  creationTimestamp: "2025-12-31T12:00:00Z"
  ownerReferences:
    - {apiVersion: jobset.x-k8s.io/v1alpha2, kind: JobSet, name: failed, uid: trainjobs-6, controller: true}
status: {conditions: [{type: Failed, status: "True", lastTransitionTime: "2026-02-09T12:00:00Z"}]}
---
apiVersion: v1
kind: Pod
metadata:
  name: failed-node-0-0
  namespace: ml
  uid: trainjobs-8
  creationTimestamp: "2025-12-31T12:00:00Z"
  labels: {jobset.sigs.k8s.io/jobset-name: failed}
  ownerReferences: [{apiVersion: batch/v1, kind: Job, name: failed-node-0, uid: trainjobs-7, controller: true}]
status:
  phase: Failed
  containerStatuses: [{name: main, state: {terminated: {exitCode: 1, finishedAt: "2026-02-09T12:00:00Z"}}}]
---
apiVersion: trainer.kubeflow.org/v1alpha1
kind: TrainJob
metadata: {name: training, namespace: ml, uid: trainjobs-9, creationTimestamp: "2025-12-31T12:00:00Z"}
---
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata:
  name: training
  namespace: ml
  uid: trainjobs-10
  creationTimestamp: "2025-12-31T12:00:00Z"
  ownerReferences:
    - {apiVersion: trainer.kubeflow.org/v1alpha1, kind: TrainJob, name: training, uid: trainjobs-9, controller: true}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: training-node-0
  namespace: ml
  uid: trainjobs-11
  creationTimestamp: "2025-12-31T12:00:00Z"
  ownerReferences:
    - {apiVersion: jobset.x-k8s.io/v1alpha2, kind: JobSet, name: training, uid: trainjobs-10, controller: true}
status: {conditions: [{type: Complete, status: "True", lastTransitionTime: "2026-02-09T12:00:00Z"}]}
---
apiVersion: v1
kind: Pod
metadata:
  name: training-node-0-0
  namespace: ml
  uid: trainjobs-12
  creationTimestamp: "2025-12-31T12:00:00Z"
  labels: {jobset.sigs.k8s.io/jobset-name: training}
  ownerReferences: [{apiVersion: batch/v1, kind: Job, name: training-node-0, uid: trainjobs-11, controller: true}]
status:
  phase: Succeeded
  containerStatuses: [{name: main, state: {terminated: {exitCode: 0, finishedAt: "2026-02-09T12:00:00Z"}}}]
---
apiVersion: kubeflow.org/v2beta1
kind: MPIJob
metadata: {name: ring, namespace: ml, uid: trainjobs-13, creationTimestamp: "2025-12-31T12:00:00Z"}
status: {conditions: [{type: Succeeded, status: "True", lastTransitionTime: "2026-02-26T12:00:00Z"}]}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: ring-launcher
  namespace: ml
  uid: trainjobs-14
  creationTimestamp: "2025-12-31T12:00:00Z"
  ownerReferences: [{apiVersion: kubeflow.org/v2beta1, kind: MPIJob, name: ring, uid: trainjobs-13, controller: true}]
status: {conditions: [{type: Complete, status: "True", lastTransitionTime: "2026-02-26T12:00:00Z"}]}
---
apiVersion: v1
kind: Pod
metadata:
  name: ring-launcher-0
  namespace: ml
  uid: trainjobs-15
  creationTimestamp: "2025-12-31T12:00:00Z"
  labels: {training.kubeflow.org/job-name: ring}
  ownerReferences: [{apiVersion: batch/v1, kind: Job, name: ring-launcher, uid: trainjobs-14, controller: true}]
status:
  phase: Succeeded
  containerStatuses: [{name: main, state: {terminated: {exitCode: 0, finishedAt: "2026-02-26T12:00:00Z"}}}]
---
# No TrainJob is above it, so its pod falls to the catch-all.
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: plain, namespace: ml, uid: trainjobs-16, creationTimestamp: "2025-12-31T12:00:00Z"}
status: {conditions: [{type: Completed, status: "True", lastTransitionTime: "2026-02-26T12:00:00Z"}]}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: plain-0
  namespace: ml
  uid: trainjobs-17
  creationTimestamp: "2025-12-31T12:00:00Z"
  ownerReferences:
    - {apiVersion: jobset.x-k8s.io/v1alpha2, kind: JobSet, name: plain, uid: trainjobs-16, controller: true}
status: {conditions: [{type: Complete, status: "True", lastTransitionTime: "2026-02-26T12:00:00Z"}]}
---
apiVersion: v1
kind: Pod
metadata:
  name: plain-0-0
  namespace: ml
  uid: trainjobs-18
  creationTimestamp: "2025-12-31T12:00:00Z"
  labels: {jobset.sigs.k8s.io/jobset-name: plain}
  ownerReferences: [{apiVersion: batch/v1, kind: Job, name: plain-0, uid: trainjobs-17, controller: true}]
status:
  phase: Succeeded
  containerStatuses: [{name: main, state: {terminated: {exitCode: 0, finishedAt: "2026-02-26T12:00:00Z"}}}]
