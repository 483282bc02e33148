# yaml-language-server: $schema=schema/policy.json
#
# Finished Helm hooks and tests, which neither `helm upgrade` nor `helm uninstall` cleans up.
#
# Only Jobs and Pods. A chart that makes its RBAC or configuration as hooks goes on using them, so
# no general rule is safe for those: optional/yunikorn.yaml shows how to name and gate them.
apiVersion: kube-gc/v1
kind: RetentionPolicy
metadata:
  name: helm-hooks
spec:
  collect:
    - name: finished
      match:
        kinds: [Job, Pod]
        # Helm gives a hook no owner. An object that has one only inherited the annotation, as a
        # Tekton pod does from its Pipeline.
        ownerKinds: []
        # Selectors cannot see annotations; CEL can. It runs only where the other keys match.
        where: '"helm.sh/hook" in object.metadata.annotations'
      ttlAfterFinished: {succeeded: 1h, failed: 7d}
      deferToOwnTTL: true
      spareBoundClaims: true
