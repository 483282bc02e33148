apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - base
  # @RBAC@
  - rbac.yaml
configMapGenerator:
  - name: kube-gc-policies
    namespace: kube-gc
    files:
@FILES@
# Each run reads the files afresh. A hashed name would only leave a ConfigMap behind at every edit.
generatorOptions:
  disableNameSuffixHash: true
patches:
  - path: mount.yaml
  - target: {kind: CronJob, name: kube-gc}
    patch: |
      - {op: replace, path: /spec/jobTemplate/spec/template/spec/containers/0/image, value: "@IMAGE@"}
      - {op: test, path: /spec/jobTemplate/spec/template/spec/containers/0/args/2, value: "--policy=builtin:default"}
      - {op: replace, path: /spec/jobTemplate/spec/template/spec/containers/0/args/2, value: "--policy=/etc/kube-gc/policies"}
@FLAGS@
  - {path: dry-run.yaml, target: {kind: CronJob, name: kube-gc}} # remove this line to go live
