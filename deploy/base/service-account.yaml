apiVersion: v1
kind: ServiceAccount
metadata:
  name: kube-gc
  namespace: kube-gc
  labels:
    app.kubernetes.io/name: kube-gc
