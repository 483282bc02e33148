# `kubectl apply -k deploy` runs the default policies every ten minutes, in all namespaces.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - base
  # kube-gc rbac -p builtin:default --service-account kube-gc/kube-gc > rbac.yaml
  - rbac.yaml
images:
  - name: kube-gc
    newName: kube-gc # the repository that you pushed the image to
