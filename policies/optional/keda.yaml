# yaml-language-server: $schema=../schema/policy.json
#
# The finished Jobs of KEDA's ScaledJobs, with their pods.
#
# Risk: KEDA keeps the last 100 succeeded and 100 failed Jobs of each ScaledJob, or as many as its
# history limits say. This takes them by age, whatever those limits are, and their logs with them.
#
# With the default set: terminated-pods.yaml can now take these pods too, so its threshold may take one
# before its Job is due.
apiVersion: kube-gc/v1
kind: RetentionPolicy
metadata:
  name: keda
spec:
  collect:
    - name: jobs
      match: {kinds: [Job], ownerKinds: [ScaledJob.keda.sh]}
      ttlAfterFinished: {succeeded: 1d, failed: 7d}
      deferToOwnTTL: true # a longer jobTargetRef.ttlSecondsAfterFinished wins
      spareBoundClaims: true

  lifecycles:
    # KEDA scales by the Jobs that have not finished, so it does not replace one that has.
    - {kind: ScaledJob.keda.sh, standing: true}

  # A ScaledJob with an empty queue has no pod to show other policies what it will need.
  references:
    - from: ScaledJob.keda.sh
      to: ConfigMap
      at:
        - "spec.jobTargetRef.template.spec.volumes[].{configMap,projected.sources[].configMap}"
        - "spec.jobTargetRef.template.spec.{containers,initContainers}[].envFrom[].configMapRef"
        - "spec.jobTargetRef.template.spec.{containers,initContainers}[].env[].valueFrom.configMapKeyRef"
    - from: ScaledJob.keda.sh
      to: Secret
      at:
        - "spec.jobTargetRef.template.spec.volumes[].{secret.secretName,projected.sources[].secret}"
        - "spec.jobTargetRef.template.spec.{containers,initContainers}[].envFrom[].secretRef"
        - "spec.jobTargetRef.template.spec.{containers,initContainers}[].env[].valueFrom.secretKeyRef"
        - "spec.jobTargetRef.template.spec.imagePullSecrets[]"
    - from: ScaledJob.keda.sh
      to: PersistentVolumeClaim
      at:
        - "spec.jobTargetRef.template.spec.volumes[].persistentVolumeClaim.claimName"
