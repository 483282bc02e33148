# yaml-language-server: $schema=../schema/policy.json
#
# ConfigMaps and Secrets that kustomize's generators left behind. Each `kubectl apply -k` with new
# content makes a new one, such as app-config-7b4m9fk2tc, and nothing deletes the old.
#
# Risk: a program can read one through the API, by a name that no pod spec or custom resource has.
# A Secret's data is archived only with --encrypt-to.
#
# With the default set: nothing changes. What an old ReplicaSet or ControllerRevision refers to is
# in use, so `kubectl rollout undo` works for every revision that Kubernetes still keeps.
apiVersion: kube-gc/v1
kind: RetentionPolicy
metadata:
  name: unused-config
spec:
  collect:
    - name: generated
      match:
        kinds: [ConfigMap, Secret]
        # kustomize's suffix is ten hexadecimal digits, with 0, 1, 3, a and e written as g, h, k, m and t.
        where: object.metadata.name.matches("-[2456789bcdfghkmt]{10}$")
      unusedFor: 7d
      notice: 3d
      spareBoundClaims: true
