apiVersion: kube-gc/v1
kind: RetentionPolicy
metadata: {name: ci}
spec:
  namespaces: {include: [ci]}
  collect:
    - name: builds
      match: {kinds: [Pod], selector: app=build}
      ttlAfterFinished: 2d
