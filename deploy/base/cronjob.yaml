apiVersion: batch/v1
kind: CronJob
metadata:
  name: kube-gc
  namespace: kube-gc
  labels:
    app.kubernetes.io/name: kube-gc
spec:
  schedule: "*/10 * * * *"
  concurrencyPolicy: Forbid
  startingDeadlineSeconds: 600
  successfulJobsHistoryLimit: 1
  failedJobsHistoryLimit: 3
  jobTemplate:
    metadata:
      labels:
        app.kubernetes.io/name: kube-gc
    spec:
      # The next scheduled run is the retry.
      backoffLimit: 0
      # Two minutes past --deadline: time to pull the image, finish what is in flight and report.
      activeDeadlineSeconds: 600
      ttlSecondsAfterFinished: 86400
      template:
        metadata:
          labels:
            app.kubernetes.io/name: kube-gc
        spec:
          serviceAccountName: kube-gc
          restartPolicy: Never
          enableServiceLinks: false
          nodeSelector:
            kubernetes.io/os: linux
          securityContext:
            runAsNonRoot: true
            runAsUser: 65532
            runAsGroup: 65532
            fsGroup: 65532
            # Otherwise the kubelet walks a whole archive volume before every run.
            fsGroupChangePolicy: OnRootMismatch
            seccompProfile:
              type: RuntimeDefault
          containers:
            - name: kube-gc
              image: kube-gc:0.2.0
              args:
                - run
                - --yes
                - --policy=builtin:default
                - --lean
                - --deadline=480s
                - --max-rate=50
                - --termination-log=/termination-log
              terminationMessagePath: /termination-log
              terminationMessagePolicy: FallbackToLogsOnError
              # The request covers a run on 150,000 pods; the limit leaves room for an archive's buffers.
              resources:
                requests:
                  cpu: 100m
                  memory: 192Mi
                limits:
                  cpu: "1"
                  memory: 512Mi
              securityContext:
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                capabilities:
                  drop: [ALL]
