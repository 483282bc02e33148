# yaml-language-server: $schema=../schema/policy.json
#
# Preview environments, a week after they were created. It takes both a name and a label, so that
# neither a product called preview-service nor a shared environment is taken by accident.
#
# Risk: everything inside goes, running pods, Helm releases and claims included. A new deployment
# into the Namespace does not restart the clock, as it does in builtin:idle-previews;
# `kube-gc/keep-until` on it buys time.
#
# With the default set: a Namespace stays while it holds a Spark driver that spark.yaml preserves.
# A keep mark on anything inside holds it too, and so does Argo CD or Flux tracking the Namespace.
apiVersion: kube-gc/v1
kind: RetentionPolicy
metadata:
  name: preview-namespaces
spec:
  collect:
    - name: expired
      match:
        kinds: [Namespace]
        names: ["preview-*", "pr-*"]
        selector: environment=preview
      ttlAfterCreation: 7d
      # notice: 2d # uncomment in your copy to warn first; it then needs the permission to patch
      # Without these, any running pod (Active), Helm release record (InUse) or common name that a
      # cluster-scoped object has too (Mentioned) would hold it.
      ignoreGuards: [Active, InUse, Mentioned]
