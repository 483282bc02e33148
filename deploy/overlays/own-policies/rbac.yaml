apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: kube-gc
rules:
  # collected by ci/builds
  # collected by helm-hooks/finished
  # collected by kubeflow/pods
  # collected by kubeflow/pods-under-jobs
  # collected by spark/drivers
  # collected by spark/executors
  # collected by terminated-pods/finished
  # collected by terminated-pods/threshold
  # owners for spark/driver-dependents
  # owners for spark/driver-dependents-retained
  # an unfinished owner keeps what is below it
  - apiGroups: [""]
    resources: [pods]
    verbs: [get, delete]
  # collected by kubeflow/services
  # collected by spark/driver-dependents
  # collected by spark/driver-dependents-retained
  - apiGroups: [""]
    resources: [services]
    verbs: [delete]
  # collected by spark/driver-dependents
  # collected by spark/driver-dependents-retained
  - apiGroups: [""]
    resources: [configmaps, secrets]
    verbs: [delete]
  # keep marks and namespace selectors
  - apiGroups: [""]
    resources: [namespaces]
    verbs: [get]
  # any kind may go along with an object, or name it
  - apiGroups: ["*"]
    resources: ["*"]
    verbs: [list, watch]
  # an unfinished owner keeps what is below it
  - apiGroups: [argoproj.io]
    resources: [workflows]
    verbs: [get]
  # collected by helm-hooks/finished
  # collected by jobs/finished
  # an unfinished owner keeps what is below it
  - apiGroups: [batch]
    resources: [jobs]
    verbs: [get, delete]
  # an unfinished owner keeps what is below it
  - apiGroups: [jobset.x-k8s.io]
    resources: [jobsets]
    verbs: [get]
  # collected by kubeflow/jobs
  # owners for kubeflow/pods-under-jobs
  # owners for kubeflow/services
  # an unfinished owner keeps what is below it
  - apiGroups: [kubeflow.org]
    resources: [mpijobs]
    verbs: [get, delete]
  # collected by kubeflow/jobs
  # owners for kubeflow/services
  # an unfinished owner keeps what is below it
  - apiGroups: [kubeflow.org]
    resources: [jaxjobs, paddlejobs, pytorchjobs, tfjobs, xgboostjobs]
    verbs: [get, delete]
  # collected by spark/applications
  # an unfinished owner keeps what is below it
  - apiGroups: [spark.apache.org]
    resources: [sparkapplications]
    verbs: [get, delete]
  # collected by spark/applications
  # an unfinished owner keeps what is below it
  - apiGroups: [sparkoperator.k8s.io]
    resources: [sparkapplications]
    verbs: [get, delete]
  # an unfinished owner keeps what is below it
  - apiGroups: [tekton.dev]
    resources: [pipelineruns, taskruns]
    verbs: [get]
  # collected by kubeflow/jobs
  # owners for kubeflow/pods-under-jobs
  # owners for kubeflow/services
  # an unfinished owner keeps what is below it
  - apiGroups: [trainer.kubeflow.org]
    resources: [trainjobs]
    verbs: [get, delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: kube-gc
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: kube-gc
subjects:
  - kind: ServiceAccount
    name: kube-gc
    namespace: kube-gc
