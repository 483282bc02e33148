apiVersion: batch/v1
kind: CronJob
metadata:
  name: kube-gc
  namespace: kube-gc
spec:
  jobTemplate:
    spec:
      template:
        spec:
          containers:
            - name: kube-gc
              volumeMounts:
                - name: archive
                  mountPath: /archive
          volumes:
            - name: archive
              persistentVolumeClaim:
                claimName: kube-gc-archive
