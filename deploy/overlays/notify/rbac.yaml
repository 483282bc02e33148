apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: kube-gc
rules:
  # --events
  - apiGroups: [""]
    resources: [events]
    verbs: [create]
  # checked before an owner goes
  - apiGroups: [""]
    resources: [persistentvolumeclaims]
    verbs: [list, watch]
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
  - apiGroups: [""]
    resources: [services]
    verbs: [list, watch, delete]
  # collected by scratch/config
  # the notices of scratch/config
  # collected by spark/driver-dependents
  - apiGroups: [""]
    resources: [configmaps]
    verbs: [list, watch, patch, delete]
  # collected by spark/driver-dependents
  - apiGroups: [""]
    resources: [secrets]
    verbs: [list, watch, delete]
  # keep marks and namespace selectors
  - apiGroups: [""]
    resources: [namespaces]
    verbs: [get, list, watch]
  # may stand between an owner and a pod
  # their templates keep things in use
  - apiGroups: [""]
    resources: [replicationcontrollers]
    verbs: [list, watch]
  # may use a ConfigMap
  - apiGroups: [""]
    resources: [podtemplates]
    verbs: [list, watch]
  # may use a ConfigMap
  - apiGroups: [admissionregistration.k8s.io]
    resources: [mutatingadmissionpolicybindings, validatingadmissionpolicybindings]
    verbs: [list, watch]
  # may stand between an owner and a pod
  # their templates keep things in use
  - apiGroups: [apps]
    resources: [daemonsets, deployments, replicasets, statefulsets]
    verbs: [list, watch]
  # may use a ConfigMap
  - apiGroups: [apps]
    resources: [controllerrevisions]
    verbs: [list, watch]
  # an unfinished owner keeps what is below it
  - apiGroups: [argoproj.io]
    resources: [workflows]
    verbs: [get, list, watch]
  # may stand between an owner and a pod
  - apiGroups: [argoproj.io]
    resources: [cronworkflows]
    verbs: [list, watch]
  # collected by helm-hooks/finished
  # collected by jobs/finished
  # checked before an owner goes
  # an unfinished owner keeps what is below it
  - apiGroups: [batch]
    resources: [jobs]
    verbs: [get, list, watch, delete]
  # may stand between an owner and a pod
  # their templates keep things in use
  - apiGroups: [batch]
    resources: [cronjobs]
    verbs: [list, watch]
  # may use a ConfigMap
  - apiGroups: [gateway.networking.k8s.io]
    resources: [backendtlspolicies, gatewayclasses, gateways, listenersets]
    verbs: [list, watch]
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
  # may use a ConfigMap
  - apiGroups: [networking.k8s.io]
    resources: [ingressclasses]
    verbs: [list, watch]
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
  - apiGroups: [sparkoperator.k8s.io]
    resources: [scheduledsparkapplications]
    verbs: [list, watch]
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
