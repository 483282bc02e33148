# The default policies, with manifests and logs stored in a bucket before each delete.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../../base
  # kube-gc rbac -p builtin:default --archive --service-account kube-gc/kube-gc > rbac.yaml
  - rbac.yaml
images:
  - name: kube-gc
    newName: kube-gc # the repository that you pushed the image to
patches:
  - path: credentials.yaml
  - target: {kind: CronJob, name: kube-gc}
    patch: |
      - op: add
        path: /spec/jobTemplate/spec/template/spec/containers/0/args/-
        value: --archive=s3://your-bucket/kube-gc
      # To encrypt the archive, so that Secrets and Helm releases can come back, add your age public key:
      # - op: add
      #   path: /spec/jobTemplate/spec/template/spec/containers/0/args/-
      #   value: --encrypt-to=age1…
