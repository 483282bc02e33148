# Everything but the RBAC, which depends on the policies and so comes with each overlay.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - namespace.yaml
  - service-account.yaml
  - cronjob.yaml
