apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: kube-gc
rules:
  # --archive tells a dropped log from a sick node
  - apiGroups: [""]
    resources: [nodes]
    verbs: [get]
  # checked before an owner goes
  # manifests for --archive
  - apiGroups: [""]
    resources: [persistentvolumeclaims]
    verbs: [get, list, watch]
  # collected by helm-hooks/finished
  # collected by kubeflow/pods
  # collected by kubeflow/pods-under-jobs
  # collected by spark/drivers
  # collected by spark/executors
  # collected by terminated-pods/finished
  # collected by terminated-pods/threshold
  # preserved by spark/latest-failures
  # preserved by spark/recent-drivers
  # owners for spark/driver-dependents
  # checked before an owner goes
  # an unfinished owner keeps what is below it
  - apiGroups: [""]
    resources: [pods]
    verbs: [get, list, watch, delete]
  # collected by kubeflow/services
  # collected by spark/driver-dependents
  # manifests for --archive
  - apiGroups: [""]
    resources: [services]
    verbs: [get, list, watch, delete]
  # collected by spark/driver-dependents
  # manifests for --archive
  - apiGroups: [""]
    resources: [configmaps, secrets]
    verbs: [get, list, watch, delete]
  # keep marks and namespace selectors
  - apiGroups: [""]
    resources: [namespaces]
    verbs: [get, list, watch]
  # logs for --archive
  - apiGroups: [""]
    resources: [pods/log]
    verbs: [get]
  # may stand between an owner and a pod
  # their templates keep things in use
  # manifests for --archive
  - apiGroups: [""]
    resources: [replicationcontrollers]
    verbs: [get, list, watch]
  # may stand between an owner and a pod
  # their templates keep things in use
  # manifests for --archive
  - apiGroups: [apps]
    resources: [daemonsets, deployments, replicasets, statefulsets]
    verbs: [get, list, watch]
  # an unfinished owner keeps what is below it
  - apiGroups: [argoproj.io]
    resources: [workflows]
    verbs: [get, list, watch]
  # may stand between an owner and a pod
  # manifests for --archive
  - apiGroups: [argoproj.io]
    resources: [cronworkflows]
    verbs: [get, list, watch]
  # collected by helm-hooks/finished
  # collected by jobs/finished
  # checked before an owner goes
  # an unfinished owner keeps what is below it
  - apiGroups: [batch]
    resources: [jobs]
    verbs: [get, list, watch, delete]
  # may stand between an owner and a pod
  # their templates keep things in use
  # manifests for --archive
  - apiGroups: [batch]
    resources: [cronjobs]
    verbs: [get, list, watch]
  # an unfinished owner keeps what is below it
  - apiGroups: [jobset.x-k8s.io]
    resources: [jobsets]
    verbs: [get, list, watch]
  # collected by kubeflow/jobs
  # owners for kubeflow/pods-under-jobs
  # owners for kubeflow/services
  # an unfinished owner keeps what is below it
  - apiGroups: [kubeflow.org]
    resources: [mpijobs]
    verbs: [get, list, watch, delete]
  # collected by kubeflow/jobs
  # owners for kubeflow/services
  # an unfinished owner keeps what is below it
  - apiGroups: [kubeflow.org]
    resources: [jaxjobs, paddlejobs, pytorchjobs, tfjobs, xgboostjobs]
    verbs: [get, list, watch, delete]
  # collected by spark/applications
  # an unfinished owner keeps what is below it
  - apiGroups: [spark.apache.org]
    resources: [sparkapplications]
    verbs: [get, list, watch, delete]
  # collected by spark/applications
  # an unfinished owner keeps what is below it
  - apiGroups: [sparkoperator.k8s.io]
    resources: [sparkapplications]
    verbs: [get, list, watch, delete]
  # may stand between an owner and a pod
  # manifests for --archive
  - apiGroups: [sparkoperator.k8s.io]
    resources: [scheduledsparkapplications]
    verbs: [get, list, watch]
  # an unfinished owner keeps what is below it
  - apiGroups: [tekton.dev]
    resources: [pipelineruns, taskruns]
    verbs: [get, list, watch]
  # collected by kubeflow/jobs
  # owners for kubeflow/pods-under-jobs
  # owners for kubeflow/services
  # an unfinished owner keeps what is below it
  - apiGroups: [trainer.kubeflow.org]
    resources: [trainjobs]
    verbs: [get, list, watch, delete]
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
