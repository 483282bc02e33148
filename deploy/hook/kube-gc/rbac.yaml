apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: "my-namespace:my-release-kube-gc"
rules:
  # checked before an owner goes
  - apiGroups: [""]
    resources: [persistentvolumeclaims]
    verbs: [list, watch]
  # checked before an owner goes
  # an unfinished owner keeps what is below it
  - apiGroups: [""]
    resources: [pods]
    verbs: [get, list, watch]
  # collected by uninstall/service-account
  - apiGroups: [""]
    resources: [serviceaccounts]
    verbs: [list, watch]
  # collected by uninstall/service-account
  - apiGroups: [""]
    resources: [serviceaccounts]
    resourceNames: [my-release-app]
    verbs: [delete]
  # collected by uninstall/settings
  - apiGroups: [""]
    resources: [configmaps]
    verbs: [list, watch]
  # collected by uninstall/settings
  - apiGroups: [""]
    resources: [configmaps]
    resourceNames: [my-release-settings]
    verbs: [delete]
  # keep marks and namespace selectors
  - apiGroups: [""]
    resources: [namespaces]
    verbs: [get, list, watch]
  # their templates keep things in use
  - apiGroups: [""]
    resources: [replicationcontrollers]
    verbs: [list, watch]
  # owners for uninstall/binding
  # owners for uninstall/service-account
  # owners for uninstall/settings
  # their templates keep things in use
  - apiGroups: [apps]
    resources: [deployments]
    verbs: [get, list, watch]
  # their templates keep things in use
  - apiGroups: [apps]
    resources: [daemonsets, replicasets, statefulsets]
    verbs: [list, watch]
  # an unfinished owner keeps what is below it
  - apiGroups: [argoproj.io]
    resources: [workflows]
    verbs: [get, list, watch]
  # checked before an owner goes
  # an unfinished owner keeps what is below it
  - apiGroups: [batch]
    resources: [jobs]
    verbs: [get, list, watch]
  # their templates keep things in use
  - apiGroups: [batch]
    resources: [cronjobs]
    verbs: [list, watch]
  # an unfinished owner keeps what is below it
  - apiGroups: [jobset.x-k8s.io]
    resources: [jobsets]
    verbs: [get, list, watch]
  # an unfinished owner keeps what is below it
  - apiGroups: [kubeflow.org]
    resources: [jaxjobs, mpijobs, paddlejobs, pytorchjobs, tfjobs, xgboostjobs]
    verbs: [get, list, watch]
  # collected by uninstall/binding
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [clusterrolebindings]
    verbs: [list, watch]
  # collected by uninstall/binding
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [clusterrolebindings]
    resourceNames: ["my-namespace:my-release-app"]
    verbs: [delete]
  # an unfinished owner keeps what is below it
  - apiGroups: [spark.apache.org]
    resources: [sparkapplications]
    verbs: [get, list, watch]
  # an unfinished owner keeps what is below it
  - apiGroups: [sparkoperator.k8s.io]
    resources: [sparkapplications]
    verbs: [get, list, watch]
  # an unfinished owner keeps what is below it
  - apiGroups: [tekton.dev]
    resources: [pipelineruns, taskruns]
    verbs: [get, list, watch]
  # an unfinished owner keeps what is below it
  - apiGroups: [trainer.kubeflow.org]
    resources: [trainjobs]
    verbs: [get, list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: "my-namespace:my-release-kube-gc"
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: "my-namespace:my-release-kube-gc"
subjects:
  - kind: ServiceAccount
    name: my-release-kube-gc
    namespace: my-namespace
