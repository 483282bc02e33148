---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data-gone-0
  namespace: shop
  uid: data-gone-0
  creationTimestamp: 2026-01-01T00:00:00Z
  labels: {app.kubernetes.io/managed-by: Helm, app.kubernetes.io/instance: gone}
  annotations: {kube-gc/noticed: "data-gone-0@2026-02-10T00:00:00Z"}
  managedFields: [{manager: kube-controller-manager, operation: Update}]
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data-old-0
  namespace: shop
  uid: data-old-0
  creationTimestamp: 2026-01-01T00:00:00Z
  labels: {heritage: Helm, release: old}
  annotations: {kube-gc/noticed: "data-old-0@2026-02-10T00:00:00Z"}
  managedFields: [{manager: kube-controller-manager, operation: Update}]
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data-history-0
  namespace: shop
  uid: data-history-0
  creationTimestamp: 2026-01-01T00:00:00Z
  labels: {app.kubernetes.io/managed-by: Helm, app.kubernetes.io/instance: history}
  annotations: {kube-gc/noticed: "data-history-0@2026-02-10T00:00:00Z"}
  managedFields: [{manager: kube-controller-manager, operation: Update}]
---
apiVersion: v1
kind: Secret
metadata:
  name: sh.helm.release.v1.history.v1
  namespace: shop
  uid: record-history
  creationTimestamp: 2026-01-01T00:00:00Z
  labels: {owner: helm, name: history, status: uninstalled, version: "1"}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data-live-0
  namespace: shop
  uid: data-live-0
  creationTimestamp: 2026-01-01T00:00:00Z
  labels: {app.kubernetes.io/managed-by: Helm, app.kubernetes.io/instance: live}
  annotations: {kube-gc/noticed: "data-live-0@2026-02-10T00:00:00Z"}
  managedFields: [{manager: kube-controller-manager, operation: Update}]
---
apiVersion: v1
kind: Secret
metadata:
  name: sh.helm.release.v1.live.v1
  namespace: shop
  uid: record-live
  creationTimestamp: 2026-01-01T00:00:00Z
  labels: {owner: helm, name: live, status: deployed, version: "1"}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data-rendered-0
  namespace: shop
  uid: data-rendered-0
  creationTimestamp: 2026-01-01T00:00:00Z
  labels: {app.kubernetes.io/managed-by: Helm, app.kubernetes.io/instance: rendered}
  annotations: {kube-gc/noticed: "data-rendered-0@2026-02-10T00:00:00Z"}
  managedFields: [{manager: kube-controller-manager, operation: Update}]
---
apiVersion: v1
kind: Service
metadata:
  name: rendered
  namespace: shop
  uid: rendered
  creationTimestamp: 2026-01-01T00:00:00Z
  labels: {app.kubernetes.io/instance: rendered}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: synced
  namespace: shop
  uid: synced
  creationTimestamp: 2026-01-01T00:00:00Z
  labels: {app.kubernetes.io/managed-by: Helm, app.kubernetes.io/instance: synced}
  annotations: {kube-gc/noticed: "synced@2026-02-10T00:00:00Z"}
  managedFields: [{manager: argocd-controller, operation: Update}]
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: kept
  namespace: shop
  uid: kept
  creationTimestamp: 2026-01-01T00:00:00Z
  labels: {app.kubernetes.io/managed-by: Helm, app.kubernetes.io/instance: gone}
  annotations: {kube-gc/noticed: "kept@2026-02-10T00:00:00Z", helm.sh/resource-policy: keep}
  managedFields: [{manager: kube-controller-manager, operation: Update}]
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: of-a-release-elsewhere
  namespace: shop
  uid: of-a-release-elsewhere
  creationTimestamp: 2026-01-01T00:00:00Z
  labels: {app.kubernetes.io/managed-by: Helm, app.kubernetes.io/instance: gone}
  annotations: {kube-gc/noticed: "of-a-release-elsewhere@2026-02-10T00:00:00Z", meta.helm.sh/release-name: far, meta.helm.sh/release-namespace: web}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: applied
  namespace: shop
  uid: applied
  creationTimestamp: 2026-01-01T00:00:00Z
  labels: {app.kubernetes.io/managed-by: Helm, app.kubernetes.io/instance: gone}
  annotations: {kube-gc/noticed: "applied@2026-02-10T00:00:00Z", kubectl.kubernetes.io/last-applied-configuration: "{}"}
