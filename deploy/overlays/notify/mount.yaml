# The Secret is yours to create, with one key for each urlFromEnv in notify.yaml:
#   kubectl -n kube-gc create secret generic kube-gc-webhooks --from-file=PLATFORM_WEBHOOK=url.txt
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
                    name: kube-gc-webhooks
              volumeMounts:
                - name: policies
                  mountPath: /etc/kube-gc/policies
                  readOnly: true
                - name: notify
                  mountPath: /etc/kube-gc/notify
                  readOnly: true
          volumes:
            - name: policies
              configMap:
                name: kube-gc-policies
            - name: notify
              configMap:
                name: kube-gc-notify
