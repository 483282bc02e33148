# An example to replace: ConfigMaps that are labelled as scratch go after a week, with two days' notice.
apiVersion: kube-gc/v1
kind: RetentionPolicy
metadata:
  name: scratch
spec:
  collect:
    - name: config
      match: {kinds: [ConfigMap], selector: purpose=scratch}
      ttlAfterCreation: 7d
      notice: 2d
