# Experiments that keep their algorithm's state.
---
apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata:
  name: warned
  namespace: tune
  uid: katib-resumable-1
  creationTimestamp: "2025-12-01T12:00:00Z"
  annotations: {kube-gc/noticed: "katib-resumable-1@2026-02-26T12:00:00Z"}
spec: {resumePolicy: LongRunning, maxTrialCount: 1}
status:
  trials: 1
  completionTime: "2026-01-30T12:00:00Z"
  conditions: [{type: Succeeded, status: "True", reason: ExperimentMaxTrialsReached, lastTransitionTime: "2026-01-30T12:00:00Z"}]
---
apiVersion: kubeflow.org/v1beta1
kind: Suggestion
metadata:
  name: warned
  namespace: tune
  uid: katib-resumable-2
  creationTimestamp: "2025-12-01T12:00:00Z"
  ownerReferences: [{apiVersion: kubeflow.org/v1beta1, kind: Experiment, name: warned, uid: katib-resumable-1, controller: true}]
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: warned-random
  namespace: tune
  uid: katib-resumable-3
  creationTimestamp: "2025-12-01T12:00:00Z"
  ownerReferences: [{apiVersion: kubeflow.org/v1beta1, kind: Suggestion, name: warned, uid: katib-resumable-2, controller: true}]
---
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  name: warned-random-1
  namespace: tune
  uid: katib-resumable-4
  creationTimestamp: "2025-12-01T12:00:00Z"
  ownerReferences: [{apiVersion: apps/v1, kind: Deployment, name: warned-random, uid: katib-resumable-3, controller: true}]
---
apiVersion: v1
kind: Pod
metadata:
  name: warned-random-1-a
  namespace: tune
  uid: katib-resumable-5
  creationTimestamp: "2025-12-01T12:00:00Z"
  labels: {katib.kubeflow.org/suggestion: warned}
  ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: warned-random-1, uid: katib-resumable-4, controller: true}]
status: {phase: Running}
---
apiVersion: v1
kind: Service
metadata:
  name: warned-random
  namespace: tune
  uid: katib-resumable-6
  creationTimestamp: "2025-12-01T12:00:00Z"
  ownerReferences: [{apiVersion: kubeflow.org/v1beta1, kind: Suggestion, name: warned, uid: katib-resumable-2, controller: true}]
spec: {selector: {katib.kubeflow.org/suggestion: warned}}
---
apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata: {name: unwarned, namespace: tune, uid: katib-resumable-7, creationTimestamp: "2025-12-01T12:00:00Z"}
spec: {resumePolicy: LongRunning, maxTrialCount: 1}
status:
  trials: 1
  completionTime: "2026-01-20T12:00:00Z"
  conditions: [{type: Succeeded, status: "True", reason: ExperimentMaxTrialsReached, lastTransitionTime: "2026-01-20T12:00:00Z"}]
---
apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata: {name: lately, namespace: tune, uid: katib-resumable-8, creationTimestamp: "2025-12-01T12:00:00Z"}
spec: {resumePolicy: LongRunning, maxTrialCount: 1}
status:
  trials: 1
  completionTime: "2026-02-21T12:00:00Z"
  conditions: [{type: Succeeded, status: "True", reason: ExperimentMaxTrialsReached, lastTransitionTime: "2026-02-21T12:00:00Z"}]
---
# maxTrialCount was raised, and Katib has yet to see that.
apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata:
  name: raised
  namespace: tune
  uid: katib-resumable-9
  creationTimestamp: "2025-12-01T12:00:00Z"
  annotations: {kube-gc/noticed: "katib-resumable-9@2026-02-26T12:00:00Z"}
spec: {resumePolicy: LongRunning, maxTrialCount: 10}
status:
  trials: 1
  completionTime: "2026-01-20T12:00:00Z"
  conditions: [{type: Succeeded, status: "True", reason: ExperimentMaxTrialsReached, lastTransitionTime: "2026-01-20T12:00:00Z"}]
---
apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata:
  name: trial-pending
  namespace: tune
  uid: katib-resumable-10
  creationTimestamp: "2025-12-01T12:00:00Z"
  annotations: {kube-gc/noticed: "katib-resumable-10@2026-02-26T12:00:00Z"}
spec: {resumePolicy: LongRunning, maxTrialCount: 50}
status:
  trials: 1
  trialsPending: 1
  completionTime: "2026-01-20T12:00:00Z"
  conditions: [{type: Succeeded, status: "True", reason: ExperimentGoalReached, lastTransitionTime: "2026-01-20T12:00:00Z"}]
---
apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata: {name: on-a-claim, namespace: tune, uid: katib-resumable-11, creationTimestamp: "2025-12-01T12:00:00Z"}
spec: {resumePolicy: FromVolume, maxTrialCount: 1}
status:
  trials: 1
  completionTime: "2026-01-20T12:00:00Z"
  conditions: [{type: Succeeded, status: "True", reason: ExperimentMaxTrialsReached, lastTransitionTime: "2026-01-20T12:00:00Z"}]
---
apiVersion: kubeflow.org/v1beta1
kind: Suggestion
metadata:
  name: on-a-claim
  namespace: tune
  uid: katib-resumable-12
  creationTimestamp: "2025-12-01T12:00:00Z"
  ownerReferences: [{apiVersion: kubeflow.org/v1beta1, kind: Experiment, name: on-a-claim, uid: katib-resumable-11, controller: true}]
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: on-a-claim-random
  namespace: tune
  uid: katib-resumable-13
  creationTimestamp: "2025-12-01T12:00:00Z"
  ownerReferences: [{apiVersion: kubeflow.org/v1beta1, kind: Suggestion, name: on-a-claim, uid: katib-resumable-12, controller: true}]
---
apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata:
  name: on-a-claim-warned
  namespace: tune
  uid: katib-resumable-14
  creationTimestamp: "2025-12-01T12:00:00Z"
  annotations: {kube-gc/noticed: "katib-resumable-14@2026-02-26T12:00:00Z"}
spec: {resumePolicy: FromVolume, maxTrialCount: 1}
status:
  trials: 1
  completionTime: "2026-01-20T12:00:00Z"
  conditions: [{type: Succeeded, status: "True", reason: ExperimentMaxTrialsReached, lastTransitionTime: "2026-01-20T12:00:00Z"}]
---
apiVersion: kubeflow.org/v1beta1
kind: Suggestion
metadata:
  name: on-a-claim-warned
  namespace: tune
  uid: katib-resumable-15
  creationTimestamp: "2025-12-01T12:00:00Z"
  ownerReferences: [{apiVersion: kubeflow.org/v1beta1, kind: Experiment, name: on-a-claim-warned, uid: katib-resumable-14, controller: true}]
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: on-a-claim-warned-random
  namespace: tune
  uid: katib-resumable-16
  creationTimestamp: "2025-12-01T12:00:00Z"
  ownerReferences: [{apiVersion: kubeflow.org/v1beta1, kind: Suggestion, name: on-a-claim-warned, uid: katib-resumable-15, controller: true}]
