# The Secret is yours to create. It holds the store's usual variables, such as AWS_REGION,
# AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY.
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
              envFrom:
                - secretRef:
                    name: kube-gc-archive
