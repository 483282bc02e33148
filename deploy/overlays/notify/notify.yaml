# An example to replace: one channel hears of every notice. Add a target with `namespaces` for each team.
apiVersion: kube-gc/v1
kind: Notifications
spec:
  cluster: production
  targets:
    - name: platform
      format: slack
      urlFromEnv: PLATFORM_WEBHOOK
