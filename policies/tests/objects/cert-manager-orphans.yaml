---
apiVersion: v1
kind: Secret
metadata:
  name: left
  namespace: shop
  uid: left
  creationTimestamp: 2026-01-01T00:00:00Z
  annotations:
    cert-manager.io/certificate-name: "gone"
    kube-gc/noticed: "left@2026-02-10T00:00:00Z"
---
apiVersion: v1
kind: Secret
metadata:
  name: current
  namespace: shop
  uid: current
  creationTimestamp: 2026-01-01T00:00:00Z
  annotations:
    cert-manager.io/certificate-name: "shop"
    kube-gc/noticed: "current@2026-02-10T00:00:00Z"
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: shop
  namespace: shop
  uid: shop
  creationTimestamp: 2026-01-01T00:00:00Z
spec: {secretName: current}
---
# Its Certificate was renamed.
apiVersion: v1
kind: Secret
metadata:
  name: taken-over
  namespace: shop
  uid: taken-over
  creationTimestamp: 2026-01-01T00:00:00Z
  annotations:
    cert-manager.io/certificate-name: "old-name"
    kube-gc/noticed: "taken-over@2026-02-10T00:00:00Z"
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: new-name
  namespace: shop
  uid: new-name
  creationTimestamp: 2026-01-01T00:00:00Z
spec: {secretName: taken-over}
---
apiVersion: v1
kind: Secret
metadata:
  name: served
  namespace: shop
  uid: served
  creationTimestamp: 2026-01-01T00:00:00Z
  annotations:
    cert-manager.io/certificate-name: "gone"
    kube-gc/noticed: "served@2026-02-10T00:00:00Z"
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: web
  namespace: shop
  uid: web
  creationTimestamp: 2026-01-01T00:00:00Z
spec: {tls: [{secretName: served}]}
---
apiVersion: v1
kind: Secret
metadata:
  name: plain
  namespace: shop
  uid: plain
  creationTimestamp: 2026-01-01T00:00:00Z
