# yaml-language-server: $schema=../schema/policy.json
#
# The claims that a StatefulSet leaves behind when it is scaled down.
#
# Risk: if you scale up again, the new replica starts on an empty disk. The old disk is freed seven
# days after its claim goes. Until then, `restore` brings it back from the archive. Scaling up
# withdraws the notice, so a claim goes only after 14 days above the replicas.
#
# With the default set: nothing changes. A claim stays if its StatefulSet has no replicas at all, has
# an owner or a keep mark, or is the target of a HorizontalPodAutoscaler, of KEDA, or of Datadog's
# or Alibaba's autoscaler. So does one that lacks the labels of the StatefulSet's selector.
apiVersion: kube-gc/v1
kind: RetentionPolicy
metadata:
  name: scaled-down-claims
spec:
  collect:
    - name: surplus
      description: Claims above a StatefulSet's replicas are deleted. The disk is kept for 7 days more.
      match: {kinds: [PersistentVolumeClaim]}
      owners:
        - {statefulSetReplica: true}
      orphaned: {minAge: 14d}
      notice: 14d
      keepVolumeFor: 7d
