# An example to replace: the ci namespace keeps its finished pods for less time than the default.
apiVersion: kube-gc/v1
kind: RetentionPolicy
metadata:
  name: ci
spec:
  namespaces:
    include: [ci]
  collect:
    - name: builds
      match: {kinds: [Pod]}
      ttlAfterFinished: {succeeded: 30m, failed: 12h}
