# What this chart leaks. The hook puts the release's name and namespace in place of the two
# placeholders below. After a change, run this in this folder:
# kube-gc rbac -p policy.yaml --service-account my-namespace/my-release-kube-gc --name my-namespace:my-release-kube-gc > rbac.yaml
apiVersion: kube-gc/v1
kind: RetentionPolicy
metadata:
  name: uninstall
spec:
  namespaces:
    include: ["my-namespace"]
  collect:
    - name: service-account
      match: {kinds: [ServiceAccount], names: ["my-release-app"]}
      # The release itself still exists during its post-delete hook, so its Deployment is the gate.
      owners: &deployment
        - {kinds: [Deployment], named: "my-namespace/my-release-app"}
      orphaned: {minAge: 0s}
      # The hook runs once, while the Deployment's pods may still be shutting down.
      ignoreGuards: [InUse, Mentioned]
      # Nothing goes along, so the hook needs no permission to look at other kinds.
      propagationPolicy: Orphan
    - name: settings
      match: {kinds: [ConfigMap], names: ["my-release-settings"]}
      owners: *deployment
      orphaned: {minAge: 0s}
      ignoreGuards: [InUse, Mentioned]
      propagationPolicy: Orphan
    - name: binding
      match: {kinds: [ClusterRoleBinding], names: ["my-namespace:my-release-app"]}
      owners: *deployment
      orphaned: {minAge: 0s}
      propagationPolicy: Orphan
