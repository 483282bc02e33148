# yaml-language-server: $schema=../schema/policy.json
#
# What `helm uninstall` of YuniKorn leaves behind: the RBAC that its chart makes as hooks, and the
# webhook configurations of its admission controller.
#
# Risk: a live scheduler needs all of this, and it has no labels, so it is taken by name once the
# release `yunikorn` and both Deployments are gone from every namespace. If you run YuniKorn under
# other Deployment names, or outside the cluster, change the gates first. minAge counts from
# creation: it protects an install in progress, and is no grace period after an uninstall.
#
# With the default set: no default rule holds any of this back. The guards still keep a
# ServiceAccount or ConfigMap that a pod uses, and whatever Argo CD or Flux tracks.
apiVersion: kube-gc/v1
kind: RetentionPolicy
metadata:
  name: yunikorn
spec:
  collect:
    - name: service-accounts
      match:
        kinds: [ServiceAccount]
        names: [yunikorn-admin, yunikorn-admission-controller]
      # An object is orphaned only when no entry finds an owner. The Deployments cover a release
      # under another name, or one with no record; the release covers an upgrade that replaces them.
      owners: &yunikorn
        - {helmRelease: yunikorn}
        - {kinds: [Deployment], named: yunikorn-scheduler}
        - {kinds: [Deployment], named: yunikorn-admission-controller}
      orphaned: &settled {minAge: 1h}
      spareBoundClaims: true

    - name: cluster-roles
      match:
        kinds: [ClusterRole]
        names: [yunikorn-scheduler, yunikorn-admission-controller-cluster-role]
      owners: *yunikorn
      orphaned: *settled
      spareBoundClaims: true

    - name: cluster-role-bindings
      match:
        kinds: [ClusterRoleBinding]
        names:
          - yunikorn-rbac
          - yunikorn-rbac-kube-scheduler
          - yunikorn-rbac-volume-scheduler
          - yunikorn-admission-controller-cluster-rbac
      owners: *yunikorn
      orphaned: *settled
      spareBoundClaims: true

    - name: roles
      match:
        kinds: [Role]
        names: [yunikorn-scheduler, yunikorn-admission-controller-role]
      owners: *yunikorn
      orphaned: *settled
      spareBoundClaims: true

    - name: role-bindings
      match:
        kinds: [RoleBinding]
        names: [yunikorn-rbac, yunikorn-admission-controller-rbac]
      owners: *yunikorn
      orphaned: *settled
      spareBoundClaims: true

    - name: mutating-webhooks
      match:
        kinds: [MutatingWebhookConfiguration]
        names: [yunikorn-admission-controller-mutations]
      owners: *yunikorn
      orphaned: *settled
      spareBoundClaims: true

    - name: validating-webhooks
      match:
        kinds: [ValidatingWebhookConfiguration]
        names: [yunikorn-admission-controller-validations]
      owners: *yunikorn
      orphaned: *settled
      spareBoundClaims: true

    # A hook in the charts of 2020. Today a ConfigMap of this name is the administrator's own.
    - name: hook-config
      match:
        kinds: [ConfigMap]
        names: [yunikorn-configs]
        where: '"helm.sh/hook" in object.metadata.annotations'
      owners: *yunikorn
      orphaned: *settled
      spareBoundClaims: true
