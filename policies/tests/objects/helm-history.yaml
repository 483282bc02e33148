---
apiVersion: v1
kind: Secret
metadata:
  name: sh.helm.release.v1.web.v1
  namespace: shop
  uid: web-1
  creationTimestamp: 2026-01-01T00:00:00Z
  labels: {owner: "helm", name: "web", version: "1", status: "superseded"}
  annotations:
    kube-gc/noticed: "web-1@2026-02-20T00:00:00Z"
---
apiVersion: v1
kind: Secret
metadata:
  name: sh.helm.release.v1.web.v2
  namespace: shop
  uid: web-2
  creationTimestamp: 2026-01-02T00:00:00Z
  labels: {owner: "helm", name: "web", version: "2", status: "deployed"}
  annotations:
    kube-gc/noticed: "web-2@2026-02-20T00:00:00Z"
---
apiVersion: v1
kind: Secret
metadata:
  name: sh.helm.release.v1.web.v3
  namespace: shop
  uid: web-3
  creationTimestamp: 2026-01-03T00:00:00Z
  labels: {owner: "helm", name: "web", version: "3", status: "failed"}
  annotations:
    kube-gc/noticed: "web-3@2026-02-20T00:00:00Z"
---
apiVersion: v1
kind: Secret
metadata:
  name: sh.helm.release.v1.web.v4
  namespace: shop
  uid: web-4
  creationTimestamp: 2026-01-04T00:00:00Z
  labels: {owner: "helm", name: "web", version: "4", status: "failed"}
  annotations:
    kube-gc/noticed: "web-4@2026-02-20T00:00:00Z"
---
apiVersion: v1
kind: Secret
metadata:
  name: sh.helm.release.v1.web.v5
  namespace: shop
  uid: web-5
  creationTimestamp: 2026-01-05T00:00:00Z
  labels: {owner: "helm", name: "web", version: "5", status: "failed"}
  annotations:
    kube-gc/noticed: "web-5@2026-02-20T00:00:00Z"
---
apiVersion: v1
kind: Secret
metadata:
  name: sh.helm.release.v1.web.v6
  namespace: shop
  uid: web-6
  creationTimestamp: 2026-01-06T00:00:00Z
  labels: {owner: "helm", name: "web", version: "6", status: "failed"}
  annotations:
    kube-gc/noticed: "web-6@2026-02-20T00:00:00Z"
---
apiVersion: v1
kind: Secret
metadata:
  name: sh.helm.release.v1.web.v7
  namespace: shop
  uid: web-7
  creationTimestamp: 2026-01-07T00:00:00Z
  labels: {owner: "helm", name: "web", version: "7", status: "failed"}
  annotations:
    kube-gc/noticed: "web-7@2026-02-20T00:00:00Z"
---
apiVersion: v1
kind: Secret
metadata:
  name: sh.helm.release.v1.web.v8
  namespace: shop
  uid: web-8
  creationTimestamp: 2026-01-08T00:00:00Z
  labels: {owner: "helm", name: "web", version: "8", status: "failed"}
  annotations:
    kube-gc/noticed: "web-8@2026-02-20T00:00:00Z"
---
apiVersion: v1
kind: Secret
metadata:
  name: sh.helm.release.v1.db.v1
  namespace: shop
  uid: db-1
  creationTimestamp: 2026-01-01T00:00:00Z
  labels: {owner: "helm", name: "db", version: "1", status: "superseded"}
  annotations:
    kube-gc/noticed: "db-1@2026-02-20T00:00:00Z"
---
apiVersion: v1
kind: Secret
metadata:
  name: sh.helm.release.v1.db.v2
  namespace: shop
  uid: db-2
  creationTimestamp: 2026-01-02T00:00:00Z
  labels: {owner: "helm", name: "db", version: "2", status: "deployed"}
  annotations:
    kube-gc/noticed: "db-2@2026-02-20T00:00:00Z"
