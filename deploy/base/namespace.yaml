apiVersion: v1
kind: Namespace
metadata:
  name: kube-gc
  labels:
    app.kubernetes.io/name: kube-gc
    pod-security.kubernetes.io/enforce: restricted
    pod-security.kubernetes.io/warn: restricted
