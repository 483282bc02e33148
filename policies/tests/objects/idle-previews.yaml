---
apiVersion: v1
kind: Namespace
metadata:
  name: pr-1
  uid: pr-1
  creationTimestamp: 2026-01-01T00:00:00Z
  labels: {environment: "preview"}
  annotations:
    kube-gc/noticed: "pr-1@2026-02-20T00:00:00Z"
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  namespace: pr-1
  uid: web
  creationTimestamp: 2026-01-01T00:00:00Z
---
apiVersion: v1
kind: Namespace
metadata:
  name: pr-2
  uid: pr-2
  creationTimestamp: 2026-01-01T00:00:00Z
  labels: {environment: "preview"}
  annotations:
    kube-gc/noticed: "pr-2@2026-02-20T00:00:00Z"
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  namespace: pr-2
  uid: web-2
  creationTimestamp: 2026-01-01T00:00:00Z
---
# A rollout yesterday.
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  name: web-new
  namespace: pr-2
  uid: web-new
  creationTimestamp: 2026-02-28T00:00:00Z
---
# Each body is the base64 of gzipped JSON. Its manifest has one Deployment, named after the release.
apiVersion: v1
kind: Secret
metadata:
  name: sh.helm.release.v1.pr-3.v1
  namespace: shop
  uid: pr-3-1
  creationTimestamp: 2026-01-01T00:00:00Z
  labels: {owner: "helm", name: "pr-3", version: "1", status: "deployed", environment: "preview"}
  annotations:
    kube-gc/noticed: "pr-3-1@2026-02-20T00:00:00Z"
data:
  release: SDRzSUFBQUFBQUFDQXlXT3NRN0NNQXhFZjhYS1RJUXF0c3g4QXd0aHNJaXJSaVdPVllkS1ZkVi9KeTZiNzUzdHU5MHhGbklCbkN6KzVpNXdhaFY4bjFDbktnWlhXalJYN21qb0t2TlkrN2c3YmRpK2FvdUo1Rk0zU3U3b2ZrSE9JMmt6dzNzZkdTVS8vaDhDb0loZTF5SHluRGtGdUorSGhiaEZMdFF3WWNNUUdjQjZCTEJXa2EzQ1ZPdHNVYy9YOFFNWGp5Y2h0UUFBQUE9PQ==
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: pr-3
  namespace: shop
  uid: pr-3
  creationTimestamp: 2026-01-01T00:00:00Z
  labels: {app.kubernetes.io/managed-by: "Helm"}
  annotations:
    meta.helm.sh/release-name: "pr-3"
    meta.helm.sh/release-namespace: "shop"
---
apiVersion: v1
kind: Secret
metadata:
  name: sh.helm.release.v1.pr-4.v1
  namespace: shop
  uid: pr-4-1
  creationTimestamp: 2026-01-01T00:00:00Z
  labels: {owner: "helm", name: "pr-4", version: "1", status: "superseded", environment: "preview"}
data:
  release: SDRzSUFBQUFBQUFDQXlXT01RckRNQXhGcnlJODE1UkFKODg5UTVlNmc2Z1ZZbEpMSW5JQ0plVHV0ZE5OLytraC9kMHhGbklCbkM3KzVpNXdabE44bjlBbTBRNDNXaXdMTnpTMGxIbVVOdTdPS3RiVlRuSFZwbENpNUk1bUZPUThrdFcrOHQ1SFJzMlAvNDBBcUdyWGJZZzhaMDRCN3FRZitSYmlHcmxReFlRVlEyU0EzaVJBN3hXNWw1aEU1djdzK1RwK05OOUpLTGNBQUFBPQ==
---
apiVersion: v1
kind: Secret
metadata:
  name: sh.helm.release.v1.pr-4.v2
  namespace: shop
  uid: pr-4-2
  creationTimestamp: 2026-02-28T00:00:00Z
  labels: {owner: "helm", name: "pr-4", version: "2", status: "deployed", environment: "preview"}
data:
  release: SDRzSUFBQUFBQUFDQXlXT3NRN0NNQXhFZjhYS1RJUkFUSm41QmhiQ1lCRlhqVW9jcXc2VnFxci9UbHcyM3p2YmQ1dGpMT1FDT0puOXpaM2cwQ3I0UHFDT1ZRd3VOR3V1M05HMXE4eEQ3ZVBtdEdIN3FpMG1razlkS2JtOSt3VTVENlRORE85OVpKVDgrSDhJZ0NKNlhpNlJwOHdwd1AwNExNUXRjcUdHQ1J1R3lBRFdJNEMxaW13Vnhsb25pM3ErOWg5MTZDZ2Z0UUFBQUE9PQ==
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: pr-4
  namespace: shop
  uid: pr-4
  creationTimestamp: 2026-01-01T00:00:00Z
  labels: {app.kubernetes.io/managed-by: "Helm"}
  annotations:
    meta.helm.sh/release-name: "pr-4"
    meta.helm.sh/release-namespace: "shop"
---
# This one also has a pre-delete hook.
apiVersion: v1
kind: Secret
metadata:
  name: sh.helm.release.v1.pr-5.v1
  namespace: shop
  uid: pr-5-1
  creationTimestamp: 2026-01-01T00:00:00Z
  labels: {owner: "helm", name: "pr-5", version: "1", status: "deployed", environment: "preview"}
  annotations:
    kube-gc/noticed: "pr-5-1@2026-02-20T00:00:00Z"
data:
  release: SDRzSUFBQUFBQUFDQXlXT3NRN0RJQXhFZjhYeVhGUmw2TUxjYitoU01sakZVVkNDUVlGR2lxTDhlekhkN3M1bis1MG9GQmt0WU43TUEyL1FmY24wNldHWlU5Wnc1NjJFSkMwYW1nc3lwU1pQTEpYcXQyalJjMTdUd1I2dk5vOGtZZUpTZFdDTWNVSTV2UDRYTEZETzViNFBUcFlnM3NLekwwYVc2aVJ5SlUrVnJCTUE1YkNnVkU0VVlVNXAwVmZ2RTNsdjlhNGJOUnZQSzFmRzhScXZIeDdmSGd6UEFBQUE=
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: pr-5
  namespace: shop
  uid: pr-5
  creationTimestamp: 2026-01-01T00:00:00Z
  labels: {app.kubernetes.io/managed-by: "Helm"}
  annotations:
    meta.helm.sh/release-name: "pr-5"
    meta.helm.sh/release-namespace: "shop"
