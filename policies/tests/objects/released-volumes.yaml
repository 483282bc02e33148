---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: long-released
  uid: long-released
  creationTimestamp: 2026-01-01T00:00:00Z
  annotations:
    kube-gc/noticed: "long-released@2026-02-10T00:00:00Z"
spec:
  capacity: {storage: 100Gi}
  persistentVolumeReclaimPolicy: Retain
  csi: {driver: disks.example.org, volumeHandle: disk-long-released}
status: {phase: Released, lastPhaseTransitionTime: 2026-02-01T00:00:00Z}
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: just-released
  uid: just-released
  creationTimestamp: 2026-01-01T00:00:00Z
spec:
  capacity: {storage: 100Gi}
  persistentVolumeReclaimPolicy: Retain
  csi: {driver: disks.example.org, volumeHandle: disk-just-released}
status: {phase: Released, lastPhaseTransitionTime: 2026-02-28T00:00:00Z}
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: bound
  uid: bound
  creationTimestamp: 2026-01-01T00:00:00Z
spec:
  capacity: {storage: 100Gi}
  persistentVolumeReclaimPolicy: Retain
  csi: {driver: disks.example.org, volumeHandle: disk-bound}
status: {phase: Bound, lastPhaseTransitionTime: 2026-01-01T00:00:00Z}
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: spare
  uid: spare
  creationTimestamp: 2026-01-01T00:00:00Z
spec:
  capacity: {storage: 100Gi}
  persistentVolumeReclaimPolicy: Retain
  csi: {driver: disks.example.org, volumeHandle: disk-spare}
status: {phase: Available, lastPhaseTransitionTime: 2026-01-01T00:00:00Z}
