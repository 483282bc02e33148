# The default policies, and your own from the policies folder.
# After changing a policy, write rbac.yaml anew with the command below.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../../base
  # kube-gc rbac -p builtin:default -p policies --service-account kube-gc/kube-gc > rbac.yaml
  - rbac.yaml
images:
  - name: kube-gc
    newName: kube-gc # the repository that you pushed the image to
configMapGenerator:
  - name: kube-gc-policies
    namespace: kube-gc
    files:
      - policies/ci.yaml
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
