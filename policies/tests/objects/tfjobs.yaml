# Two TFJobs. mnist succeeded at 11:00, with one parameter server still running; bert is training.
---
apiVersion: kubeflow.org/v1
kind: TFJob
metadata: {name: mnist, namespace: ml, uid: tfjobs-1, creationTimestamp: "2025-12-31T12:00:00Z"}
status:
  completionTime: "2026-03-01T11:00:00Z"
  conditions:
    - {type: Created, status: "True", lastTransitionTime: "2025-12-31T12:00:00Z"}
    - {type: Running, status: "False", lastTransitionTime: "2026-03-01T11:00:00Z"}
    - {type: Succeeded, status: "True", lastTransitionTime: "2026-03-01T11:00:00Z"}
---
apiVersion: v1
kind: Pod
metadata:
  name: mnist-worker-0
  namespace: ml
  uid: tfjobs-2
  creationTimestamp: "2025-12-31T12:00:00Z"
  labels: {training.kubeflow.org/job-name: mnist, training.kubeflow.org/replica-type: worker}
  ownerReferences: [{apiVersion: kubeflow.org/v1, kind: TFJob, name: mnist, uid: tfjobs-1, controller: true}]
status:
  phase: Succeeded
  containerStatuses: [{name: main, state: {terminated: {exitCode: 0, finishedAt: "2026-03-01T11:00:00Z"}}}]
---
apiVersion: v1
kind: Service
metadata:
  name: mnist-worker-0
  namespace: ml
  uid: tfjobs-3
  creationTimestamp: "2025-12-31T12:00:00Z"
  ownerReferences: [{apiVersion: kubeflow.org/v1, kind: TFJob, name: mnist, uid: tfjobs-1, controller: true}]
spec: {selector: {training.kubeflow.org/job-name: mnist, training.kubeflow.org/replica-type: worker}}
---
apiVersion: v1
kind: Pod
metadata:
  name: mnist-ps-0
  namespace: ml
  uid: tfjobs-4
  creationTimestamp: "2025-12-31T12:00:00Z"
  labels:
    training.kubeflow.org/job-name: mnist
    training.kubeflow.org/replica-type: ps
    training.kubeflow.org/replica-index: "0"
  ownerReferences: [{apiVersion: kubeflow.org/v1, kind: TFJob, name: mnist, uid: tfjobs-1, controller: true}]
status: {phase: Running}
---
apiVersion: v1
kind: Service
metadata:
  name: mnist-ps-0
  namespace: ml
  uid: tfjobs-5
  creationTimestamp: "2025-12-31T12:00:00Z"
  ownerReferences: [{apiVersion: kubeflow.org/v1, kind: TFJob, name: mnist, uid: tfjobs-1, controller: true}]
spec:
  selector:
    training.kubeflow.org/job-name: mnist
    training.kubeflow.org/replica-type: ps
    training.kubeflow.org/replica-index: "0"
---
apiVersion: v1
kind: Pod
metadata:
  name: mnist-ps-1
  namespace: ml
  uid: tfjobs-6
  creationTimestamp: "2025-12-31T12:00:00Z"
  labels:
    training.kubeflow.org/job-name: mnist
    training.kubeflow.org/replica-type: ps
    training.kubeflow.org/replica-index: "1"
  ownerReferences: [{apiVersion: kubeflow.org/v1, kind: TFJob, name: mnist, uid: tfjobs-1, controller: true}]
status:
  phase: Succeeded
  containerStatuses: [{name: main, state: {terminated: {exitCode: 0, finishedAt: "2026-03-01T11:00:00Z"}}}]
---
apiVersion: kubeflow.org/v1
kind: TFJob
metadata: {name: bert, namespace: ml, uid: tfjobs-7, creationTimestamp: "2025-12-31T12:00:00Z"}
status: {conditions: [{type: Running, status: "True", lastTransitionTime: "2026-01-01T12:00:00Z"}]}
---
# The operator would start it again.
apiVersion: v1
kind: Pod
metadata:
  name: bert-worker-0
  namespace: ml
  uid: tfjobs-8
  creationTimestamp: "2025-12-31T12:00:00Z"
  labels: {training.kubeflow.org/job-name: bert, training.kubeflow.org/replica-type: worker}
  ownerReferences: [{apiVersion: kubeflow.org/v1, kind: TFJob, name: bert, uid: tfjobs-7, controller: true}]
status:
  phase: Succeeded
  containerStatuses: [{name: main, state: {terminated: {exitCode: 0, finishedAt: "2026-02-09T12:00:00Z"}}}]
---
apiVersion: v1
kind: Service
metadata:
  name: bert-worker-0
  namespace: ml
  uid: tfjobs-9
  creationTimestamp: "2025-12-31T12:00:00Z"
  ownerReferences: [{apiVersion: kubeflow.org/v1, kind: TFJob, name: bert, uid: tfjobs-7, controller: true}]
spec: {selector: {training.kubeflow.org/job-name: bert, training.kubeflow.org/replica-type: worker}}
---
apiVersion: v1
kind: Pod
metadata:
  name: bert-ps-0
  namespace: ml
  uid: tfjobs-10
  creationTimestamp: "2025-12-31T12:00:00Z"
  labels: {training.kubeflow.org/job-name: bert, training.kubeflow.org/replica-type: ps}
  ownerReferences: [{apiVersion: kubeflow.org/v1, kind: TFJob, name: bert, uid: tfjobs-7, controller: true}]
status: {phase: Running}
