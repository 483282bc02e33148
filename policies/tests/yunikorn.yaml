# yaml-language-server: $schema=../schema/test.json
apiVersion: kube-gc/v1
kind: PolicyTest
metadata: {name: everything-goes-once-the-release-and-the-deployments-are-gone}
spec:
  policies: [builtin:default, ../optional/yunikorn.yaml]
  objects: [objects/yunikorn-hooks.yaml]
  at: 2026-03-01T12:00:00Z
  expect:
    delete:
      - ServiceAccount/yunikorn/yunikorn-admin
      - ServiceAccount/yunikorn/yunikorn-admission-controller
      - ClusterRole/yunikorn-scheduler
      - ClusterRole/yunikorn-admission-controller-cluster-role
      - ClusterRoleBinding/yunikorn-rbac
      - ClusterRoleBinding/yunikorn-rbac-kube-scheduler
      - ClusterRoleBinding/yunikorn-rbac-volume-scheduler
      - ClusterRoleBinding/yunikorn-admission-controller-cluster-rbac
      - Role/yunikorn/yunikorn-scheduler
      - Role/yunikorn/yunikorn-admission-controller-role
      - RoleBinding/yunikorn/yunikorn-rbac
      - RoleBinding/yunikorn/yunikorn-admission-controller-rbac
      - MutatingWebhookConfiguration/yunikorn-admission-controller-mutations
      - ValidatingWebhookConfiguration/yunikorn-admission-controller-validations
      - ConfigMap/yunikorn/yunikorn-configs
---
apiVersion: kube-gc/v1
kind: PolicyTest
metadata: {name: an-install-in-progress-loses-nothing}
spec:
  policies: [builtin:default, ../optional/yunikorn.yaml]
  objects: [objects/yunikorn-hooks.yaml]
  at: 2026-02-01T12:59:59Z
  expect:
    delete: []
    keep:
      ServiceAccount/yunikorn/yunikorn-admin: NotDue
---
apiVersion: kube-gc/v1
kind: PolicyTest
metadata: {name: the-default-set-takes-none-of-it}
spec:
  policies: [builtin:default]
  objects: [objects/yunikorn-hooks.yaml]
  at: 2026-03-01T12:00:00Z
  expect:
    delete: []
---
apiVersion: kube-gc/v1
kind: PolicyTest
metadata: {name: the-scheduler-in-any-namespace-holds-everything}
spec:
  policies: [builtin:default, ../optional/yunikorn.yaml]
  objects: [objects/yunikorn-hooks.yaml, objects/yunikorn-scheduler.yaml]
  at: 2026-03-01T12:00:00Z
  expect:
    delete: []
    keep:
      ServiceAccount/yunikorn/yunikorn-admin: OwnerExists
      ClusterRoleBinding/yunikorn-rbac: OwnerExists
---
apiVersion: kube-gc/v1
kind: PolicyTest
metadata: {name: so-does-the-admission-controller}
spec:
  policies: [builtin:default, ../optional/yunikorn.yaml]
  objects: [objects/yunikorn-hooks.yaml, objects/yunikorn-admission.yaml]
  at: 2026-03-01T12:00:00Z
  expect:
    delete: []
    keep:
      ServiceAccount/yunikorn/yunikorn-admin: OwnerExists
      ClusterRoleBinding/yunikorn-rbac: OwnerExists
---
apiVersion: kube-gc/v1
kind: PolicyTest
metadata: {name: so-does-a-failed-release-recorded-elsewhere}
spec:
  policies: [builtin:default, ../optional/yunikorn.yaml]
  objects: [objects/yunikorn-hooks.yaml, objects/yunikorn-failed.yaml]
  at: 2026-03-01T12:00:00Z
  expect:
    delete: []
    keep:
      ServiceAccount/yunikorn/yunikorn-admin: OwnerExists
      ClusterRoleBinding/yunikorn-rbac: OwnerExists
---
apiVersion: kube-gc/v1
kind: PolicyTest
metadata: {name: so-does-a-release-that-is-still-uninstalling}
spec:
  policies: [builtin:default, ../optional/yunikorn.yaml]
  objects: [objects/yunikorn-hooks.yaml, objects/yunikorn-uninstalling.yaml]
  at: 2026-03-01T12:00:00Z
  expect:
    delete: []
    keep:
      ServiceAccount/yunikorn/yunikorn-admin: OwnerExists
      ClusterRoleBinding/yunikorn-rbac: OwnerExists
---
apiVersion: kube-gc/v1
kind: PolicyTest
metadata: {name: kept-history-holds-nothing-and-a-last-pod-holds-what-it-uses}
spec:
  policies: [builtin:default, ../optional/yunikorn.yaml]
  objects: [objects/yunikorn-hooks.yaml, objects/yunikorn-history.yaml]
  at: 2026-03-01T12:00:00Z
  expect:
    delete:
      - ServiceAccount/yunikorn/yunikorn-admission-controller
      - ClusterRole/yunikorn-scheduler
      - ClusterRole/yunikorn-admission-controller-cluster-role
      - ClusterRoleBinding/yunikorn-rbac
      - ClusterRoleBinding/yunikorn-rbac-kube-scheduler
      - ClusterRoleBinding/yunikorn-rbac-volume-scheduler
      - ClusterRoleBinding/yunikorn-admission-controller-cluster-rbac
      - Role/yunikorn/yunikorn-scheduler
      - Role/yunikorn/yunikorn-admission-controller-role
      - RoleBinding/yunikorn/yunikorn-rbac
      - RoleBinding/yunikorn/yunikorn-admission-controller-rbac
      - MutatingWebhookConfiguration/yunikorn-admission-controller-mutations
      - ValidatingWebhookConfiguration/yunikorn-admission-controller-validations
    keep:
      ServiceAccount/yunikorn/yunikorn-admin: InUse
      ConfigMap/yunikorn/yunikorn-configs: InUse
