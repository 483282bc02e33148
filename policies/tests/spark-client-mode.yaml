# yaml-language-server: $schema=../schema/test.json
apiVersion: kube-gc/v1
kind: PolicyTest
metadata: {name: old-config-goes-once-its-namespace-has-no-executor}
spec:
  policies: [builtin:default, ../optional/spark-client-mode.yaml]
  objects: [objects/spark-client-mode.yaml]
  at: 2026-03-01T12:00:00Z
  expect:
    delete:
      - ConfigMap/data/gone-conf-map
    keep:
      ConfigMap/data/busy-conf-map: OwnerExists
      ConfigMap/data/idle-conf-map: NotDue
      ConfigMap/data/ended-conf-map: OwnerExists
