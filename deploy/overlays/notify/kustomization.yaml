# The default policies, and your own that give notice, with messages to each team.
# After changing a policy, write rbac.yaml anew with the command below.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../../base
  # kube-gc rbac -p builtin:default -p policies --events --service-account kube-gc/kube-gc > rbac.yaml
  - rbac.yaml
images:
  - name: kube-gc
    newName: kube-gc # the repository that you pushed the image to
configMapGenerator:
  - name: kube-gc-policies
    namespace: kube-gc
    files:
      - policies/scratch.yaml
  - name: kube-gc-notify
    namespace: kube-gc
    files:
      - notify.yaml
# Each run reads the files afresh. A hashed name would only leave a ConfigMap behind at every edit.
generatorOptions:
  disableNameSuffixHash: true
patches:
  - path: mount.yaml
  - target: {kind: CronJob, name: kube-gc}
    patch: |
      - op: add
        path: /spec/jobTemplate/spec/template/spec/containers/0/args/-
        value: --policy=/etc/kube-gc/policies
      - op: add
        path: /spec/jobTemplate/spec/template/spec/containers/0/args/-
        value: --notify=/etc/kube-gc/notify/notify.yaml
      - op: add
        path: /spec/jobTemplate/spec/template/spec/containers/0/args/-
        value: --events
