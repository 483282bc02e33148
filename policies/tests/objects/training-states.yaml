# One finished job of each kind, and some that only look it.
---
apiVersion: kubeflow.org/v1
kind: PyTorchJob
metadata: {name: succeeded, namespace: ml, uid: states-1, creationTimestamp: "2025-12-31T12:00:00Z"}
status: {conditions: [{type: Succeeded, status: "True", lastTransitionTime: "2026-02-22T12:00:00Z"}]}
---
apiVersion: kubeflow.org/v1
kind: PyTorchJob
metadata: {name: failed, namespace: ml, uid: states-2, creationTimestamp: "2025-12-31T12:00:00Z"}
status: {conditions: [{type: Failed, status: "True", lastTransitionTime: "2026-01-30T12:00:00Z"}]}
---
apiVersion: kubeflow.org/v1
kind: XGBoostJob
metadata: {name: succeeded, namespace: ml, uid: states-3, creationTimestamp: "2025-12-31T12:00:00Z"}
status: {conditions: [{type: Succeeded, status: "True", lastTransitionTime: "2026-02-22T12:00:00Z"}]}
---
apiVersion: kubeflow.org/v1
kind: XGBoostJob
metadata: {name: failed, namespace: ml, uid: states-4, creationTimestamp: "2025-12-31T12:00:00Z"}
status: {conditions: [{type: Failed, status: "True", lastTransitionTime: "2026-01-30T12:00:00Z"}]}
---
apiVersion: kubeflow.org/v1
kind: PaddleJob
metadata: {name: succeeded, namespace: ml, uid: states-5, creationTimestamp: "2025-12-31T12:00:00Z"}
status: {conditions: [{type: Succeeded, status: "True", lastTransitionTime: "2026-02-22T12:00:00Z"}]}
---
apiVersion: kubeflow.org/v1
kind: PaddleJob
metadata: {name: failed, namespace: ml, uid: states-6, creationTimestamp: "2025-12-31T12:00:00Z"}
status: {conditions: [{type: Failed, status: "True", lastTransitionTime: "2026-01-30T12:00:00Z"}]}
---
apiVersion: kubeflow.org/v1
kind: JAXJob
metadata: {name: succeeded, namespace: ml, uid: states-7, creationTimestamp: "2025-12-31T12:00:00Z"}
status: {conditions: [{type: Succeeded, status: "True", lastTransitionTime: "2026-02-22T12:00:00Z"}]}
---
apiVersion: kubeflow.org/v1
kind: JAXJob
metadata: {name: failed, namespace: ml, uid: states-8, creationTimestamp: "2025-12-31T12:00:00Z"}
status: {conditions: [{type: Failed, status: "True", lastTransitionTime: "2026-01-30T12:00:00Z"}]}
---
apiVersion: kubeflow.org/v2beta1
kind: MPIJob
metadata: {name: succeeded, namespace: ml, uid: states-9, creationTimestamp: "2025-12-31T12:00:00Z"}
status: {conditions: [{type: Succeeded, status: "True", lastTransitionTime: "2026-02-22T12:00:00Z"}]}
---
apiVersion: kubeflow.org/v2beta1
kind: MPIJob
metadata: {name: failed, namespace: ml, uid: states-10, creationTimestamp: "2025-12-31T12:00:00Z"}
status:
  conditions: [{type: Failed, status: "True", lastTransitionTime: "2026-01-30T12:00:00Z"}]
  completionTime: "2026-01-30T12:00:00Z"
---
apiVersion: kubeflow.org/v1
kind: TFJob
metadata: {name: failed, namespace: ml, uid: states-11, creationTimestamp: "2025-12-31T12:00:00Z"}
status: {conditions: [{type: Failed, status: "True", lastTransitionTime: "2026-01-30T12:00:00Z"}]}
---
apiVersion: kubeflow.org/v1
kind: TFJob
metadata: {name: failed-lately, namespace: ml, uid: states-12, creationTimestamp: "2025-12-31T12:00:00Z"}
status: {conditions: [{type: Failed, status: "True", lastTransitionTime: "2026-01-31T12:00:00Z"}]}
---
apiVersion: kubeflow.org/v1
kind: TFJob
metadata: {name: restarting, namespace: ml, uid: states-13, creationTimestamp: "2025-12-31T12:00:00Z"}
status:
  conditions:
    - {type: Created, status: "True", lastTransitionTime: "2025-12-31T12:00:00Z"}
    - {type: Restarting, status: "True", lastTransitionTime: "2026-01-20T12:00:00Z"}
---
# Old conditions stay in the list.
apiVersion: kubeflow.org/v1
kind: TFJob
metadata: {name: recovered, namespace: ml, uid: states-14, creationTimestamp: "2025-12-31T12:00:00Z"}
status:
  conditions:
    - {type: Running, status: "True", lastTransitionTime: "2026-01-20T12:00:00Z"}
    - {type: Failed, status: "False", lastTransitionTime: "2026-01-20T12:00:00Z"}
---
apiVersion: kubeflow.org/v1
kind: TFJob
metadata: {name: out-of-order, namespace: ml, uid: states-15, creationTimestamp: "2025-12-31T12:00:00Z"}
status:
  conditions:
    - {type: Succeeded, status: "True", lastTransitionTime: "2026-02-21T12:00:00Z"}
    - {type: Running, status: "False", lastTransitionTime: "2026-02-21T12:00:00Z"}
---
# completionTime counts before the time of the condition.
apiVersion: kubeflow.org/v1
kind: TFJob
metadata: {name: completed-lately, namespace: ml, uid: states-16, creationTimestamp: "2025-12-31T12:00:00Z"}
status:
  completionTime: "2026-02-23T12:00:00Z"
  conditions: [{type: Succeeded, status: "True", lastTransitionTime: "2026-02-21T12:00:00Z"}]
---
# Katib's, which may still want the job's metrics.
apiVersion: kubeflow.org/v1beta1
kind: Trial
metadata: {name: tuning, namespace: ml, uid: states-17, creationTimestamp: "2025-12-31T12:00:00Z"}
---
apiVersion: kubeflow.org/v1
kind: TFJob
metadata:
  name: tuning
  namespace: ml
  uid: states-18
  creationTimestamp: "2025-12-31T12:00:00Z"
  ownerReferences: [{apiVersion: kubeflow.org/v1beta1, kind: Trial, name: tuning, uid: states-17, controller: true}]
status: {conditions: [{type: Succeeded, status: "True", lastTransitionTime: "2026-01-20T12:00:00Z"}]}
