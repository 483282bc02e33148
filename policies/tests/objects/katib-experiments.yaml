# Experiments that cannot be resumed, with Trials in each state.
---
apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata: {name: done, namespace: tune, uid: katib-experiments-1, creationTimestamp: "2025-12-01T12:00:00Z"}
spec: {resumePolicy: Never, maxTrialCount: 1}
status:
  trials: 1
  completionTime: "2026-02-22T12:00:00Z"
  conditions: [{type: Succeeded, status: "True", reason: ExperimentMaxTrialsReached, lastTransitionTime: "2026-02-22T12:00:00Z"}]
---
apiVersion: kubeflow.org/v1beta1
kind: Suggestion
metadata:
  name: done
  namespace: tune
  uid: katib-experiments-2
  creationTimestamp: "2025-12-01T12:00:00Z"
  ownerReferences: [{apiVersion: kubeflow.org/v1beta1, kind: Experiment, name: done, uid: katib-experiments-1, controller: true}]
---
apiVersion: kubeflow.org/v1beta1
kind: Trial
metadata:
  name: done-a
  namespace: tune
  uid: katib-experiments-3
  creationTimestamp: "2025-12-01T12:00:00Z"
  ownerReferences: [{apiVersion: kubeflow.org/v1beta1, kind: Experiment, name: done, uid: katib-experiments-1, controller: true}]
status:
  completionTime: "2026-02-22T12:00:00Z"
  conditions: [{type: Succeeded, status: "True", lastTransitionTime: "2026-02-22T12:00:00Z"}]
---
apiVersion: batch/v1
kind: Job
metadata:
  name: done-a
  namespace: tune
  uid: katib-experiments-4
  creationTimestamp: "2025-12-01T12:00:00Z"
  ownerReferences: [{apiVersion: kubeflow.org/v1beta1, kind: Trial, name: done-a, uid: katib-experiments-3, controller: true}]
status: {conditions: [{type: Complete, status: "True", lastTransitionTime: "2026-02-22T12:00:00Z"}]}
---
apiVersion: v1
kind: Pod
metadata:
  name: done-a-1
  namespace: tune
  uid: katib-experiments-5
  creationTimestamp: "2025-12-01T12:00:00Z"
  ownerReferences: [{apiVersion: batch/v1, kind: Job, name: done-a, uid: katib-experiments-4, controller: true}]
status:
  phase: Succeeded
  containerStatuses: [{name: main, state: {terminated: {exitCode: 0, finishedAt: "2026-02-22T12:00:00Z"}}}]
---
apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata: {name: failed, namespace: tune, uid: katib-experiments-6, creationTimestamp: "2025-12-01T12:00:00Z"}
spec: {resumePolicy: Never, maxTrialCount: 1}
status:
  trials: 1
  completionTime: "2026-01-30T12:00:00Z"
  conditions: [{type: Failed, status: "True", reason: ExperimentFailed, lastTransitionTime: "2026-01-30T12:00:00Z"}]
---
apiVersion: kubeflow.org/v1beta1
kind: Trial
metadata:
  name: failed-a
  namespace: tune
  uid: katib-experiments-7
  creationTimestamp: "2025-12-01T12:00:00Z"
  ownerReferences: [{apiVersion: kubeflow.org/v1beta1, kind: Experiment, name: failed, uid: katib-experiments-6, controller: true}]
status:
  completionTime: "2026-01-30T12:00:00Z"
  conditions: [{type: Failed, status: "True", lastTransitionTime: "2026-01-30T12:00:00Z"}]
---
apiVersion: kubeflow.org/v1beta1
kind: Trial
metadata:
  name: failed-b
  namespace: tune
  uid: katib-experiments-8
  creationTimestamp: "2025-12-01T12:00:00Z"
  ownerReferences: [{apiVersion: kubeflow.org/v1beta1, kind: Experiment, name: failed, uid: katib-experiments-6, controller: true}]
status:
  conditions: [{type: EarlyStopped, status: "True", lastTransitionTime: "2026-01-30T12:00:00Z"}]
---
apiVersion: kubeflow.org/v1beta1
kind: Trial
metadata:
  name: failed-c
  namespace: tune
  uid: katib-experiments-9
  creationTimestamp: "2025-12-01T12:00:00Z"
  ownerReferences: [{apiVersion: kubeflow.org/v1beta1, kind: Experiment, name: failed, uid: katib-experiments-6, controller: true}]
status:
  conditions: [{type: Killed, status: "True", lastTransitionTime: "2026-01-30T12:00:00Z"}]
---
apiVersion: kubeflow.org/v1beta1
kind: Trial
metadata:
  name: failed-d
  namespace: tune
  uid: katib-experiments-10
  creationTimestamp: "2025-12-01T12:00:00Z"
  ownerReferences: [{apiVersion: kubeflow.org/v1beta1, kind: Experiment, name: failed, uid: katib-experiments-6, controller: true}]
status:
  conditions: [{type: MetricsUnavailable, status: "True", lastTransitionTime: "2026-01-30T12:00:00Z"}]
---
apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata: {name: lately, namespace: tune, uid: katib-experiments-11, creationTimestamp: "2025-12-01T12:00:00Z"}
spec: {resumePolicy: Never, maxTrialCount: 1}
status:
  trials: 1
  completionTime: "2026-02-27T12:00:00Z"
  conditions: [{type: Succeeded, status: "True", reason: ExperimentMaxTrialsReached, lastTransitionTime: "2026-02-27T12:00:00Z"}]
---
apiVersion: kubeflow.org/v1beta1
kind: Trial
metadata:
  name: lately-a
  namespace: tune
  uid: katib-experiments-12
  creationTimestamp: "2025-12-01T12:00:00Z"
  ownerReferences: [{apiVersion: kubeflow.org/v1beta1, kind: Experiment, name: lately, uid: katib-experiments-11, controller: true}]
status:
  completionTime: "2026-02-27T12:00:00Z"
  conditions: [{type: Succeeded, status: "True", lastTransitionTime: "2026-02-27T12:00:00Z"}]
---
apiVersion: batch/v1
kind: Job
metadata:
  name: lately-a
  namespace: tune
  uid: katib-experiments-13
  creationTimestamp: "2025-12-01T12:00:00Z"
  ownerReferences: [{apiVersion: kubeflow.org/v1beta1, kind: Trial, name: lately-a, uid: katib-experiments-12, controller: true}]
status: {conditions: [{type: Complete, status: "True", lastTransitionTime: "2026-02-27T12:00:00Z"}]}
---
apiVersion: v1
kind: Pod
metadata:
  name: lately-a-1
  namespace: tune
  uid: katib-experiments-14
  creationTimestamp: "2025-12-01T12:00:00Z"
  ownerReferences: [{apiVersion: batch/v1, kind: Job, name: lately-a, uid: katib-experiments-13, controller: true}]
status:
  phase: Succeeded
  containerStatuses: [{name: main, state: {terminated: {exitCode: 0, finishedAt: "2026-02-27T12:00:00Z"}}}]
---
apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata: {name: searching, namespace: tune, uid: katib-experiments-15, creationTimestamp: "2025-12-01T12:00:00Z"}
spec: {resumePolicy: Never, maxTrialCount: 50}
status:
  trials: 1
  conditions: [{type: Running, status: "True", reason: ExperimentRunning, lastTransitionTime: "2026-01-20T12:00:00Z"}]
---
apiVersion: kubeflow.org/v1beta1
kind: Trial
metadata:
  name: searching-a
  namespace: tune
  uid: katib-experiments-16
  creationTimestamp: "2025-12-01T12:00:00Z"
  ownerReferences: [{apiVersion: kubeflow.org/v1beta1, kind: Experiment, name: searching, uid: katib-experiments-15, controller: true}]
status:
  completionTime: "2026-01-21T12:00:00Z"
  conditions: [{type: Succeeded, status: "True", lastTransitionTime: "2026-01-21T12:00:00Z"}]
---
apiVersion: kubeflow.org/v1
kind: TFJob
metadata:
  name: searching-a
  namespace: tune
  uid: katib-experiments-17
  creationTimestamp: "2025-12-01T12:00:00Z"
  ownerReferences: [{apiVersion: kubeflow.org/v1beta1, kind: Trial, name: searching-a, uid: katib-experiments-16, controller: true}]
status: {conditions: [{type: Succeeded, status: "True", lastTransitionTime: "2026-01-21T12:00:00Z"}]}
---
# Its last Trial still runs.
apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata: {name: goal-reached, namespace: tune, uid: katib-experiments-18, creationTimestamp: "2025-12-01T12:00:00Z"}
spec: {resumePolicy: Never, maxTrialCount: 50}
status:
  trials: 1
  trialsRunning: 1
  completionTime: "2026-02-21T12:00:00Z"
  conditions: [{type: Succeeded, status: "True", reason: ExperimentGoalReached, lastTransitionTime: "2026-02-21T12:00:00Z"}]
---
apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata: {name: goal-reached-early, namespace: tune, uid: katib-experiments-19, creationTimestamp: "2025-12-01T12:00:00Z"}
spec: {resumePolicy: Never, maxTrialCount: 50}
status:
  trials: 1
  completionTime: "2026-02-21T12:00:00Z"
  conditions: [{type: Succeeded, status: "True", reason: ExperimentGoalReached, lastTransitionTime: "2026-02-21T12:00:00Z"}]
---
apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata: {name: no-metrics, namespace: tune, uid: katib-experiments-20, creationTimestamp: "2025-12-01T12:00:00Z"}
spec: {resumePolicy: Never, maxTrialCount: 50}
status:
  trials: 1
  trialsPending: 1
  completionTime: "2026-02-21T12:00:00Z"
  conditions: [{type: Succeeded, status: "True", reason: ExperimentGoalReached, lastTransitionTime: "2026-02-21T12:00:00Z"}]
---
# An older Katib would create this Trial's Job again.
apiVersion: kubeflow.org/v1beta1
kind: Trial
metadata:
  name: no-metrics-a
  namespace: tune
  uid: katib-experiments-21
  creationTimestamp: "2025-12-01T12:00:00Z"
  ownerReferences: [{apiVersion: kubeflow.org/v1beta1, kind: Experiment, name: no-metrics, uid: katib-experiments-20, controller: true}]
status:
  conditions: [{type: Succeeded, status: "False", lastTransitionTime: "2026-02-21T12:00:00Z"}]
---
apiVersion: batch/v1
kind: Job
metadata:
  name: no-metrics-a
  namespace: tune
  uid: katib-experiments-22
  creationTimestamp: "2025-12-01T12:00:00Z"
  ownerReferences: [{apiVersion: kubeflow.org/v1beta1, kind: Trial, name: no-metrics-a, uid: katib-experiments-21, controller: true}]
status: {conditions: [{type: Complete, status: "True", lastTransitionTime: "2026-02-21T12:00:00Z"}]}
---
apiVersion: v1
kind: Pod
metadata:
  name: no-metrics-a-1
  namespace: tune
  uid: katib-experiments-23
  creationTimestamp: "2025-12-01T12:00:00Z"
  ownerReferences: [{apiVersion: batch/v1, kind: Job, name: no-metrics-a, uid: katib-experiments-22, controller: true}]
status:
  phase: Succeeded
  containerStatuses: [{name: main, state: {terminated: {exitCode: 0, finishedAt: "2026-02-21T12:00:00Z"}}}]
