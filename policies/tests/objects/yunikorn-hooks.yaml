# What YuniKorn's chart leaves, made on 1 February, and three objects that are not its to take.
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: yunikorn-admin
  namespace: yunikorn
  uid: hooks-1
  creationTimestamp: "2026-02-01T12:00:00Z"
  annotations: {helm.sh/hook: pre-install}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: yunikorn-admission-controller
  namespace: yunikorn
  uid: hooks-2
  creationTimestamp: "2026-02-01T12:00:00Z"
  annotations: {helm.sh/hook: pre-install}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: yunikorn-scheduler
  uid: hooks-3
  creationTimestamp: "2026-02-01T12:00:00Z"
  annotations: {helm.sh/hook: pre-install}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: yunikorn-admission-controller-cluster-role
  uid: hooks-4
  creationTimestamp: "2026-02-01T12:00:00Z"
  annotations: {helm.sh/hook: pre-install}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: yunikorn-rbac
  uid: hooks-5
  creationTimestamp: "2026-02-01T12:00:00Z"
  annotations: {helm.sh/hook: pre-install}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: yunikorn-rbac-kube-scheduler
  uid: hooks-6
  creationTimestamp: "2026-02-01T12:00:00Z"
  annotations: {helm.sh/hook: pre-install}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: yunikorn-rbac-volume-scheduler
  uid: hooks-7
  creationTimestamp: "2026-02-01T12:00:00Z"
  annotations: {helm.sh/hook: pre-install}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: yunikorn-admission-controller-cluster-rbac
  uid: hooks-8
  creationTimestamp: "2026-02-01T12:00:00Z"
  annotations: {helm.sh/hook: pre-install}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: yunikorn-scheduler
  namespace: yunikorn
  uid: hooks-9
  creationTimestamp: "2026-02-01T12:00:00Z"
  annotations: {helm.sh/hook: pre-install}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: yunikorn-admission-controller-role
  namespace: yunikorn
  uid: hooks-10
  creationTimestamp: "2026-02-01T12:00:00Z"
  annotations: {helm.sh/hook: pre-install}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: yunikorn-rbac
  namespace: yunikorn
  uid: hooks-11
  creationTimestamp: "2026-02-01T12:00:00Z"
  annotations: {helm.sh/hook: pre-install}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: yunikorn-admission-controller-rbac
  namespace: yunikorn
  uid: hooks-12
  creationTimestamp: "2026-02-01T12:00:00Z"
  annotations: {helm.sh/hook: pre-install}
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: {name: yunikorn-admission-controller-mutations, uid: hooks-13, creationTimestamp: "2026-02-01T12:00:00Z"}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: yunikorn-admission-controller-validations, uid: hooks-14, creationTimestamp: "2026-02-01T12:00:00Z"}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: yunikorn-configs
  namespace: yunikorn
  uid: hooks-15
  creationTimestamp: "2026-02-01T12:00:00Z"
  annotations: {helm.sh/hook: pre-install}
---
# No hook, so it is the administrator's own.
apiVersion: v1
kind: ConfigMap
metadata: {name: yunikorn-configs, namespace: batch, uid: hooks-16, creationTimestamp: "2026-02-01T12:00:00Z"}
---
# A name that the chart uses only for other kinds.
apiVersion: v1
kind: ServiceAccount
metadata: {name: yunikorn-scheduler, namespace: yunikorn, uid: hooks-17, creationTimestamp: "2026-02-01T12:00:00Z"}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: yunikorn-viewer
  uid: hooks-18
  creationTimestamp: "2026-02-01T12:00:00Z"
  annotations: {helm.sh/hook: pre-install}
