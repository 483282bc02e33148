apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: kube-gc-archive
  namespace: kube-gc
  annotations:
    # No policy may take the archive for an unused claim.
    kube-gc/keep: "true"
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests:
      storage: 20Gi
