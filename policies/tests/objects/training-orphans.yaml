# Objects with a job's name in a label, and no owner.
---
apiVersion: v1
kind: Pod
metadata:
  name: gone-worker-0
  namespace: ml
  uid: orphans-1
  creationTimestamp: "2025-12-31T12:00:00Z"
  labels: {training.kubeflow.org/job-name: gone, training.kubeflow.org/replica-type: worker}
status:
  phase: Succeeded
  containerStatuses: [{name: main, state: {terminated: {exitCode: 0, finishedAt: "2026-03-01T10:00:00Z"}}}]
---
apiVersion: v1
kind: Service
metadata:
  name: gone-worker-0
  namespace: ml
  uid: orphans-2
  creationTimestamp: "2025-12-31T12:00:00Z"
  labels: {training.kubeflow.org/job-name: gone, training.kubeflow.org/replica-type: worker}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: gone-config
  namespace: ml
  uid: orphans-3
  creationTimestamp: "2025-12-31T12:00:00Z"
  labels: {training.kubeflow.org/job-name: gone}
---
apiVersion: v1
kind: Pod
metadata:
  name: gone-ps-0
  namespace: ml
  uid: orphans-4
  creationTimestamp: "2025-12-31T12:00:00Z"
  labels: {training.kubeflow.org/job-name: gone, training.kubeflow.org/replica-type: ps}
status: {phase: Running}
---
# The same name in another namespace is another job.
apiVersion: kubeflow.org/v1
kind: TFJob
metadata: {name: gone, namespace: other, uid: orphans-5, creationTimestamp: "2025-12-31T12:00:00Z"}
status: {conditions: [{type: Running, status: "True", lastTransitionTime: "2026-01-01T12:00:00Z"}]}
---
apiVersion: kubeflow.org/v1
kind: PyTorchJob
metadata: {name: live, namespace: ml, uid: orphans-6, creationTimestamp: "2025-12-31T12:00:00Z"}
status: {conditions: [{type: Running, status: "True", lastTransitionTime: "2026-01-01T12:00:00Z"}]}
---
apiVersion: v1
kind: Service
metadata:
  name: live-master-0
  namespace: ml
  uid: orphans-7
  creationTimestamp: "2025-12-31T12:00:00Z"
  labels: {training.kubeflow.org/job-name: live, training.kubeflow.org/replica-type: master}
---
# Its job may be about to appear.
apiVersion: v1
kind: Service
metadata:
  name: new-worker-0
  namespace: ml
  uid: orphans-8
  creationTimestamp: "2026-03-01T11:01:00Z"
  labels: {training.kubeflow.org/job-name: new, training.kubeflow.org/replica-type: worker}
