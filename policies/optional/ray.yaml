# yaml-language-server: $schema=../schema/policy.json
#
# The RayCluster that a finished RayJob leaves running, and later the RayJob.
#
# Risk: this stops running pods. The cluster's dashboard, logs, object store and ephemeral volumes go
# with them, and so does any work that someone submitted to it by hand. The cluster gets an hour's
# notice, which needs the permission to patch RayClusters. One that owns a bound claim is held back.
#
# With the default set: the submitter's pod, which has the driver's log, does not wait for its RayJob.
# terminated-pods.yaml takes it after 1d, or 7d if it failed.
apiVersion: kube-gc/v1
kind: RetentionPolicy
metadata:
  name: ray
spec:
  collect:
    # Only a cluster that a RayJob made. A RayService's, or one that you made, has no such owner.
    - name: clusters
      match: {kinds: [RayCluster.ray.io]}
      owners:
        - {kinds: [RayJob.ray.io]}
      ttlAfterOwnerFinished: {succeeded: 1h, failed: 1d}
      deferToOwnTTL: true # a longer ttlSecondsAfterFinished on the RayJob wins
      notice: 1h
      ignoreGuards: [Active]
      spareBoundClaims: true

    # This rule heeds Active, so a RayJob stays while its cluster has a running pod.
    - name: jobs
      match: {kinds: [RayJob.ray.io]}
      ttlAfterFinished: {succeeded: 7d, failed: 30d}
      deferToOwnTTL: true
      spareBoundClaims: true

  lifecycles:
    # jobStatus is that of one attempt: it is FAILED while KubeRay prepares the next, as Retrying.
    # A RayJob with a deletionStrategy says itself what goes and when, so it never counts as finished.
    - kind: RayJob.ray.io
      succeeded:
        where: >-
          !has(object.spec.deletionStrategy)
          && object.status.jobDeploymentStatus == "Complete" && object.status.jobStatus == "SUCCEEDED"
      # When only the submitter fails, KubeRay stops looking, and the program may well run on.
      failed:
        where: >-
          !has(object.spec.deletionStrategy)
          && (object.status.jobDeploymentStatus == "Complete" && object.status.jobStatus in ["FAILED", "STOPPED"]
            || object.status.jobDeploymentStatus == "Failed"
              && (!(object.status.?jobStatus.orValue("") in ["PENDING", "RUNNING"])
                || object.status.?reason.orValue("") == "DeadlineExceeded"))
      finishedAt: status.endTime
    - {kind: RayCluster.ray.io, standing: true}
    - {kind: RayCronJob.ray.io, standing: true}

  references:
    # A RayJob may borrow the cluster that another one left.
    - {from: RayJob.ray.io, to: RayCluster.ray.io, at: 'spec.clusterSelector["ray.io/cluster"]'}
    # A suspended RayJob has no pod to show other policies what it will need.
    - from: RayJob.ray.io
      to: ConfigMap
      at:
        - "spec.rayClusterSpec.{headGroupSpec,workerGroupSpecs[]}.template.spec.volumes[].{configMap,projected.sources[].configMap}"
        - "spec.rayClusterSpec.{headGroupSpec,workerGroupSpecs[]}.template.spec.{containers,initContainers}[].envFrom[].configMapRef"
        - "spec.rayClusterSpec.{headGroupSpec,workerGroupSpecs[]}.template.spec.{containers,initContainers}[].env[].valueFrom.configMapKeyRef"
    - from: RayJob.ray.io
      to: Secret
      at:
        - "spec.rayClusterSpec.{headGroupSpec,workerGroupSpecs[]}.template.spec.volumes[].{secret.secretName,projected.sources[].secret}"
        - "spec.rayClusterSpec.{headGroupSpec,workerGroupSpecs[]}.template.spec.{containers,initContainers}[].envFrom[].secretRef"
        - "spec.rayClusterSpec.{headGroupSpec,workerGroupSpecs[]}.template.spec.{containers,initContainers}[].env[].valueFrom.secretKeyRef"
        - "spec.rayClusterSpec.{headGroupSpec,workerGroupSpecs[]}.template.spec.imagePullSecrets[]"
    - from: RayJob.ray.io
      to: PersistentVolumeClaim
      at:
        - "spec.rayClusterSpec.{headGroupSpec,workerGroupSpecs[]}.template.spec.volumes[].persistentVolumeClaim.claimName"
