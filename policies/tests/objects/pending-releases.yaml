# Two releases with no objects, which a helm began to install: nine days ago, and an hour ago.
apiVersion: v1
kind: Secret
metadata:
  name: sh.helm.release.v1.pr-stuck.v1
  namespace: shop
  uid: pr-stuck
  creationTimestamp: 2026-02-20T12:00:00Z
  labels: {owner: helm, name: pr-stuck, version: "1", status: pending-install, environment: preview}
  annotations: {kube-gc/noticed: pr-stuck@2026-02-25T12:00:00Z}
data: {release: SDRzSUFBQUFBQUFDQXgzTXNRNkFJQXdFMEY4aG5XVnc5VzhJVm0zRVFtaHhJZnk3bGUzdVhYSWRPRHdJbTROU3ZXaUxOeXh1bXBRUTV5QlhMaisrV0lVeUc2M1dpSTlzc1lObzBDYnpBWGtuUGoyeFdVb3d4Z2YwVTJMK1hnQUFBQT09}
---
apiVersion: v1
kind: Secret
metadata:
  name: sh.helm.release.v1.pr-busy.v1
  namespace: shop
  uid: pr-busy
  creationTimestamp: 2026-03-01T11:00:00Z
  labels: {owner: helm, name: pr-busy, version: "1", status: pending-install, environment: preview}
  annotations: {kube-gc/noticed: pr-busy@2026-02-25T12:00:00Z}
data: {release: SDRzSUFBQUFBQUFDQTZ0V3lrdk1UVld5VWxBcUtOSk5LaTJ1Vk5KUkFBc1ZGeVFtZzhXTE0vSUxRSUpscVVYRm1mbDVRQ0ZESUM4ekx5MGZ5S3hXS2k1SkxDa3RCaHVRbXBlU21aZXVtNWtIRk12SlVhcXRCUUI1aEJzMFhRQUFBQT09}
