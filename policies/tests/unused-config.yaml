# yaml-language-server: $schema=../schema/test.json
apiVersion: kube-gc/v1
kind: PolicyTest
metadata: {name: a-leftover-goes-once-no-revision-refers-to-it}
spec:
  policies: [builtin:default, ../optional/unused-config.yaml]
  objects: [objects/unused-config.yaml]
  at: 2026-03-01T12:00:00Z
  expect:
    delete:
      - ConfigMap/shop/env-7b4m9fk2tc
    notice:
      - Secret/shop/keys-h8d5g6cmb2
    keep:
      Secret/shop/keys-h8d5g6cmb2: NoticePending
      ConfigMap/shop/env-2dt9c8h4k5: NotDue
      ConfigMap/shop/env-5f6g7h8k9m: InUse
      ConfigMap/shop/env-bbccddffgg: InUse
      ConfigMap/shop/grafana-dashboards: NoRule
