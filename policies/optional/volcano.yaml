# yaml-language-server: $schema=../schema/policy.json
#
# Finished Volcano Jobs with no owner, with their pods.
#
# Risk: a Job owns the claims that Volcano made from its `volumes[].volumeClaim`, so their data goes
# with it. Such a Job gets three days' notice, which needs the permission to patch Volcano's Jobs.
#
# With the default set: a finished Job's pods do not wait for it. terminated-pods.yaml takes them after
# 1d, or 7d if they failed, and does the same under a Job of Volcano's CronJob.
apiVersion: kube-gc/v1
kind: RetentionPolicy
metadata:
  name: volcano
spec:
  collect:
    - name: jobs
      match:
        kinds: [Job.batch.volcano.sh]
        ownerKinds: [] # a CronJob keeps its own history, and a JobFlow would run a missing Job again
      ttlAfterFinished: &history {succeeded: 7d, failed: 30d}
      deferToOwnTTL: true # a longer ttlSecondsAfterFinished wins
      spareBoundClaims: true

    - name: jobs-with-claims
      match:
        kinds: [Job.batch.volcano.sh]
        ownerKinds: []
        where: has(object.spec.volumes) && object.spec.volumes.exists(volume, has(volume.volumeClaim))
      priority: 1
      ttlAfterFinished: *history
      deferToOwnTTL: true
      notice: 3d

  lifecycles:
    # Aborted is how Volcano suspends a Job, which can be resumed.
    - kind: Job.batch.volcano.sh
      succeeded:
        where: object.status.state.phase == "Completed"
      failed:
        where: object.status.state.phase in ["Failed", "Terminated"]
      finishedAt: status.state.lastTransitionTime
    - {kind: CronJob.batch.volcano.sh, standing: true}

  # A Job that waits in its queue has no pod to show other policies what it will need.
  references:
    - from: Job.batch.volcano.sh
      to: ConfigMap
      at:
        - "spec.tasks[].template.spec.volumes[].{configMap,projected.sources[].configMap}"
        - "spec.tasks[].template.spec.{containers,initContainers}[].envFrom[].configMapRef"
        - "spec.tasks[].template.spec.{containers,initContainers}[].env[].valueFrom.configMapKeyRef"
    - from: Job.batch.volcano.sh
      to: Secret
      at:
        - "spec.tasks[].template.spec.volumes[].{secret.secretName,projected.sources[].secret}"
        - "spec.tasks[].template.spec.{containers,initContainers}[].envFrom[].secretRef"
        - "spec.tasks[].template.spec.{containers,initContainers}[].env[].valueFrom.secretKeyRef"
        - "spec.tasks[].template.spec.imagePullSecrets[]"
    - from: Job.batch.volcano.sh
      to: PersistentVolumeClaim
      at:
        - "spec.tasks[].template.spec.volumes[].persistentVolumeClaim.claimName"
        - "spec.volumes[].volumeClaimName"
