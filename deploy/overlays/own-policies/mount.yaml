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
                - name: policies
                  mountPath: /etc/kube-gc/policies
                  readOnly: true
          volumes:
            - name: policies
              configMap:
                name: kube-gc-policies
